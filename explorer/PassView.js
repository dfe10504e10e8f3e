import * as colours from "./colours.js";
import { pairLines } from "./difference.js";
import { byId, html, setChildren } from "./dom.js";
import { codeRows, SIGNS } from "./rows.js";

// LLVM numbers what has no name from the top, so one removed value would make all later lines differ.
const withoutNumbers = ({ text }) => text.replace(/([%!#]|^)\d+/g, "$1").replace(/\s+; preds = .*/, "");

/** The lines of both versions in order, those of only one with the `kind` "added" or "removed". */
const compare = (before, after) =>
  pairLines(before, after, withoutNumbers).map(([old, now]) =>
    old && now ? now : { ...(old ?? now), kind: old ? "removed" : "added" },
  );

/** Fills a listing with the optimised IR, or with what one pass changed on the way to it. */
export class PassView {
  #choice = byId("pass");

  /** `onShown` marks the selection in the listing. `onChosen` is told when the user picks a pass. */
  constructor(listing, onShown, onChosen) {
    Object.assign(this, { listing, onShown, onChosen });
    this.#choice.addEventListener("change", () => this.move(0));
    byId("previous-pass").addEventListener("click", () => this.move(-1));
    byId("next-pass").addEventListener("click", () => this.move(1));
  }

  /** Counted from 1, and 0 for the result. */
  get number() {
    return Math.max(0, this.#choice.selectedIndex);
  }

  get name() {
    return this.method?.passes[this.number - 1];
  }

  show(method) {
    this.method = method;
    const names = method.passes.map((name, index) => `${index + 1}/${method.passes.length} ${name}`);
    setChildren(
      this.#choice,
      ["Result of all passes", ...names].map((name) => html("option", {}, name)),
    );
    this.goTo(0);
  }

  /** The result stands both before the first pass and after the last. */
  move(distance) {
    if (!this.method) return;
    const { length } = this.#choice;
    this.goTo((this.number + distance + length) % length);
    this.onChosen();
  }

  goTo(number) {
    const { method, listing } = this;
    this.#choice.selectedIndex = number in this.#choice.options ? number : 0;
    const pass = this.number - 1;
    const lines = pass < 0 ? method.optimized : compare(method.before(pass), method.after(pass));
    const count = (kind) => `${SIGNS[kind]}${lines.filter((line) => line.kind === kind).length}`;
    byId("pass-changes").textContent = pass < 0 ? "" : `${count("added")} ${count("removed")}`;
    if (method.refusal) listing.showMessage(method.refusal);
    else listing.show(codeRows(lines, colours.ir));
    this.onShown();
    const isChanged = (item, index) => lines[index].kind;
    const best =
      listing.items.find((item, index) => item.mark === "linked" && isChanged(item, index)) ??
      listing.items.find((item) => item.mark === "linked") ??
      listing.items.find((item) => item.mark) ??
      listing.items.find(isChanged);
    if (best) listing.reveal(best.node);
  }
}
