import * as colours from "./colours.js";
import { pairLines } from "./difference.js";
import { byId, html, span } from "./dom.js";
import { Listing } from "./Listing.js";
import { SIGNS } from "./rows.js";
import { readData, Version } from "./Version.js";

/** Without the numbers that one more instruction or line above would change. */
const withoutNumbers = ({ text }) =>
  text
    .replace(/(%[\w.$-]*?|\bbci|\.LBB|\.L\w*?|\.java:|%bb\.)[\d_]+\b/g, "$1")
    .replace(/^([\w.$-]*?)\d+:/, "$1:")
    .replace(/\s+/g, " ");

const STAGES = {
  source: {
    colour: colours.java,
    keyOf: ({ text }) => text,
    linesOf: (version, entry) => (version.sourceLines(entry) ?? []).map((text, index) => ({ text, line: index + 1 })),
  },
  bytecode: {
    colour: (text) => [text],
    keyOf: ({ text }) => text.replace(/#\d+|(?<=^(?:if|goto)\w* )\d+/, ""),
    linesOf: (version, entry) => version.method(entry).instructions.map(({ text, offset }) => ({ text, offset })),
  },
  ir: { colour: colours.ir, keyOf: withoutNumbers, linesOf: (version, entry) => version.method(entry).ir },
  optimized: {
    colour: colours.ir,
    keyOf: withoutNumbers,
    linesOf: (version, entry) => version.method(entry).optimized,
  },
  asm: { colour: colours.assembly, keyOf: withoutNumbers, linesOf: (version, entry) => version.method(entry).asm },
};

/** Puts each removed line beside the added one that took its place. Gives rows of `{sides, differs}`. */
function sideBySide(left, right, keyOf) {
  const rows = [];
  const free = [0, 0];
  for (const pair of pairLines(left, right, keyOf)) {
    if (pair.every(Boolean)) {
      free.fill(rows.push({ sides: pair, differs: false }));
      continue;
    }
    const side = pair.findIndex(Boolean);
    (rows[free[side]++] ??= { sides: [undefined, undefined], differs: true }).sides[side] = pair[side];
  }
  return rows;
}

/** Two compilers have little text in common, so their instructions are set side by side under each bytecode. */
function tierRows(method) {
  const isInstruction = ({ text }) => /^\s+[a-z]/.test(text);
  const groups = [method.baseline, method.asm].map((lines) =>
    Map.groupBy(lines.filter(isInstruction), (line) => line.offset),
  );
  const operation = ({ text }) =>
    text.match(/[a-z]+/)[0].replace(/(?<=^(?!call)...+)[bwlq]$|(?<=^(?:call|or))[bwlq]$/, "");
  return [...method.instructions, { text: "code that belongs to no bytecode" }].flatMap(({ offset, text }) => [
    { heading: text, offset },
    ...sideBySide(...groups.map((group) => group.get(offset) ?? []), operation),
  ]);
}

/** The pane that shows the open method beside its baseline code, or beside the other version of it. */
export class Comparison {
  #choice = byId("compare");
  #stage = byId("stage");
  #other = new Version("other-");
  #otherLabel = readData("other-label");

  constructor(version, onChoose, onChanged) {
    this.version = version;
    this.listing = new Listing(byId("comparison"), onChoose);
    if (this.#otherLabel) this.#choice.append(html("option", { value: "other" }, `with ${this.#otherLabel}`));
    for (const control of [this.#choice, this.#stage]) control.addEventListener("change", onChanged);
  }

  get state() {
    return { compare: this.#choice.value, stage: this.#choice.value === "other" ? this.#stage.value : "" };
  }

  set state({ compare = "", stage }) {
    this.#choice.value = compare;
    if (this.#choice.selectedIndex < 0) this.#choice.value = "";
    this.#stage.value = Object.hasOwn(STAGES, stage) ? stage : "optimized";
  }

  show(entry, method) {
    const isOfTiers = this.#choice.value === "baseline";
    this.#stage.hidden = isOfTiers;
    byId("left-name").textContent = isOfTiers ? "baseline code, in Intel syntax" : this.#otherLabel;
    byId("right-name").textContent = isOfTiers ? "optimised code, in AT&T syntax" : "this version";
    if (isOfTiers) this.#draw(tierRows(method), colours.assembly, method.refusal);
    else if (this.#choice.value) this.#drawVersions(entry);
  }

  #drawVersions(entry) {
    const { colour, keyOf, linesOf } = STAGES[this.#stage.value];
    const counterpart = this.#other.counterpartOf(entry.name);
    const left = counterpart ? linesOf(this.#other, counterpart) : [];
    const note = !counterpart && "the other version has no such method";
    this.#draw(sideBySide(left, linesOf(this.version, entry), keyOf), colour, note);
  }

  #draw(rows, colour, note) {
    const differing = rows.filter((row) => row.differs).length;
    byId("comparison-note").textContent = note || (differing ? `${differing} rows differ` : "no difference");
    const half = (line, kind) => {
      const text = line?.text.replace(/^ +(?=[a-z])/, "  ").replace(/ {3,}(?=#)/, "  ") ?? "";
      const sign = line && kind ? SIGNS[kind] : " ";
      return html("span", { class: `half ${line ? kind : ""}`, title: text }, span("sign", sign), ...colour(text));
    };
    this.listing.show(
      rows.map(({ heading, offset, sides: [left, right] = [], differs }) => {
        const place = offset ?? right?.offset ?? (this.#choice.value === "baseline" ? left?.offset : undefined);
        const position = right?.line ? { line: right.line } : { offsets: place === undefined ? [] : [place] };
        const margin = `${right?.line ?? place ?? ""}`;
        if (heading) return { margin, content: [span("label", heading)], position, kind: "leader" };
        return {
          margin,
          content: [half(left, differs ? "removed" : ""), half(right, differs ? "added" : "")],
          position,
        };
      }),
    );
  }
}
