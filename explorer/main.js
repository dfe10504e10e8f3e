import { Address } from "./Address.js";
import { appearance, installControls } from "./controls.js";
import { byId } from "./dom.js";
import { Explorer } from "./Explorer.js";
import { Layout } from "./Layout.js";
import { followEdit, notesOn, reloadAfter } from "./live.js";
import { Player } from "./Player.js";
import { readData, Version } from "./Version.js";

const version = new Version();
const [trace, lives, live] = ["trace", "lives", "live"].map(readData);
const stages = ["source", "bytecode", "graph", "ir", "optimized", "asm"];
const usualPanes = [...stages, ...(lives?.length ? ["life"] : []), ...(trace ? ["player"] : [])].join();

const address = new Address(describe, restore);
const layout = new Layout([...stages, ...(lives ? ["life"] : [])].map(byId), trace && byId("player"), (isByUser) => {
  showStack();
  explorer.revealSelection();
  if (isByUser) address.record("layout");
});
const explorer = new Explorer(version, lives, layout, (kind) => address.record(kind));
const player =
  trace &&
  new Player(trace, (step) => {
    showStack();
    if (step) explorer.goTo(step.method, step.offset);
    address.record("step");
  });

function showStack() {
  byId("frames").scrollLeft = byId("frames").scrollWidth;
  layout.makeRoomFor(document.querySelector(".frame:last-child .slots"));
}

function describe() {
  const { panes, ...sizes } = layout.state;
  const place = { ...explorer.state, step: player?.number };
  return {
    state: { ...place, panes: panes === usualPanes ? "" : panes || "none", ...sizes, ...appearance.state },
    notes: live && { ...notesOn(explorer, place), version: live.version },
  };
}

function restore() {
  const isEdited = live && history.state && history.state.version !== live.version;
  const state = isEdited ? followEdit(address.read(), history.state, version) : address.read();
  appearance.state = state;
  player?.goTo(Number(state.step) || 1);
  layout.state = { panes: usualPanes, ...state };
  explorer.state = state;
  if (player?.step && !state.method) explorer.goTo(player.step.method, player.step.offset);
  if (live?.failure) explorer.sourceView.showFailure(live.failure);
  if (isEdited && version.entries.length) address.record();
}

const keys = {
  "[": () => explorer.passView.move(-1),
  "]": () => explorer.passView.move(1),
  m: () => explorer.search.begin(),
  ",": () => player?.move(-1),
  ".": () => player?.move(1),
  r: () => player?.play(-1),
  p: () => player?.play(1),
};
installControls(keys, layout, () => address.record("layout"));
document.body.classList.toggle("failed", Boolean(live?.failure));
restore();
if (live) reloadAfter(live.version);
