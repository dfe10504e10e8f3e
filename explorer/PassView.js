import { diffArrays } from "diff";
import * as colours from "./colours.js";
import { byId, html, setChildren } from "./dom.js";

// Beyond this, finding the shortest difference would make the page hesitate.
const MOST_EDITS = 2500;
const SIGNS = { added: "+", removed: "−" };

// LLVM numbers what has no name from the top, so one removed value would make all later lines differ.
const withoutNumbers = ({ text }) => text.replace(/([%!#]|^)\d+/g, "$1").replace(/\s+; preds = .*/, "");

/** The lines of both versions in order, those of only one with the `kind` "added" or "removed". */
function compare(before, after) {
  const changes = diffArrays(before.map(withoutNumbers), after.map(withoutNumbers), { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, count: before.length },
    { added: true, count: after.length },
  ];
  let read = 0;
  let written = 0;
  return changes.flatMap(({ added, removed, count }) => {
    if (!added) read += count;
    if (removed) return before.slice(read - count, read).map((line) => ({ ...line, kind: "removed" }));
    written += count;
    return after.slice(written - count, written).map((line) => (added ? { ...line, kind: "added" } : line));
  });
}

export const codeRows = (lines, colour) =>
  lines.map(({ text, offset, inlined, kind }) => ({
    margin: `${offset ?? ""}${kind ? ` ${SIGNS[kind]}` : ""}`,
    // Comments that LLVM aligns far to the right would be out of sight in a narrow pane.
    content: colour(text.replace(/^([^"]*?|"[^"]*":) {3,}(?=[#;])/, "$1  ")),
    position: { offsets: offset === undefined ? [] : [offset], inlined },
    kind,
  }));

/** Fills a listing with the optimised IR, or with what one pass changed on the way to it. */
export class PassView {
  #choice = byId("pass");

  constructor(listing, onShown) {
    this.listing = listing;
    this.onShown = onShown;
    this.#choice.addEventListener("change", () => this.#draw());
    byId("previous-pass").addEventListener("click", () => this.move(-1));
    byId("next-pass").addEventListener("click", () => this.move(1));
  }

  show(method) {
    this.method = method;
    const names = method.passes.map((name, index) => `${index + 1}/${method.passes.length} ${name}`);
    setChildren(
      this.#choice,
      ["Result of all passes", ...names].map((name) => html("option", {}, name)),
    );
    this.#draw();
  }

  /** The result stands both before the first pass and after the last. */
  move(distance) {
    const { length, selectedIndex } = this.#choice;
    this.#choice.selectedIndex = (selectedIndex + distance + length) % length;
    this.#draw();
  }

  #draw() {
    const { method, listing } = this;
    const pass = this.#choice.selectedIndex - 1;
    const lines = pass < 0 ? method.optimized : compare(method.before(pass), method.after(pass));
    const count = (kind) => `${SIGNS[kind]}${lines.filter((line) => line.kind === kind).length}`;
    byId("pass-changes").textContent = pass < 0 ? "" : `${count("added")} ${count("removed")}`;
    listing.show(codeRows(lines, colours.ir));
    this.onShown();
    const firstChange = listing.items[lines.findIndex((line) => line.kind)];
    if (firstChange) listing.reveal(firstChange.node);
  }
}
