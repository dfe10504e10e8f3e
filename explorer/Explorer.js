import * as colours from "./colours.js";
import { Comparison } from "./Comparison.js";
import { showDetail } from "./detail.js";
import { byId, html } from "./dom.js";
import { Graph } from "./Graph.js";
import { lifeRows } from "./life.js";
import { Listing } from "./Listing.js";
import { MethodSearch } from "./MethodSearch.js";
import { PassView } from "./PassView.js";
import { bytecodeRows, codeRows } from "./rows.js";
import { SourceView } from "./SourceView.js";
import { partsOf } from "./Version.js";

/** The panes, and the selection that they share: a set of bytecode offsets in one method. */
export class Explorer {
  #position = { offsets: [] };

  /** `onChanged` is told what the user has changed: "method", "click", "key", "pass", "remark" or "comparison". */
  constructor(version, lives, layout, onChanged) {
    Object.assign(this, { version, lives, layout, onChanged });
    const choose = (position, origin, how) => {
      if (!this.entry) return;
      this.#select(position, origin);
      onChanged(how);
    };
    for (const name of ["source", "bytecode", "ir", "optimized", "asm", "life"])
      this[name] = new Listing(byId(name), choose);
    this.graph = new Graph(byId("graph"), choose);
    this.sourceView = new SourceView(this.source, version, (name) => this.#linkTo(name));
    this.passView = new PassView(
      this.optimized,
      () => this.#link([this.optimized]),
      () => onChanged("pass"),
    );
    this.comparison = new Comparison(version, choose, () => {
      this.#showComparison();
      onChanged("comparison");
    });
    this.search = new MethodSearch(version.entries, (entry) => this.#open(entry));
  }

  /** What the address holds. A whole line has no offsets. */
  get state() {
    const { line, offsets } = this.#position;
    return {
      method: this.entry?.name,
      line: line ?? this.#selected()[0]?.line,
      offsets: line ? "" : offsets.join(),
      pass: this.passView.number || "",
      ...this.comparison.state,
    };
  }

  set state(state) {
    const { entries } = this.version;
    // A constructor that javac supplied is a poor first sight.
    const entry =
      this.version.counterpartOf(state.method ?? "") ?? entries.find(({ name }) => !name.includes(".<")) ?? entries[0];
    this.comparison.state = state;
    if (!entry) return;
    this.#load(entry);
    const line = Number(state.line);
    const offsets = state.offsets?.split(",").map(Number);
    const first = this.method.instructions.find((each) => each.offset === offsets?.[0]);
    if (first && (!line || first.line === line)) this.#select({ offsets });
    else this.#select(line ? { line } : { offsets: [0] });
    this.passView.goTo(Number(state.pass ?? 0));
    this.#showComparison();
  }

  /** Follows the trace, where it is in a method that the page holds. */
  goTo(name, offset) {
    const entry = this.version.byName.get(name);
    if (entry) this.#load(entry);
    this.#select({ offsets: entry ? [offset] : [] });
  }

  revealSelection() {
    if (this.entry) this.#link(this.#panes());
    this.sourceView.revealError();
  }

  #panes() {
    const { source, bytecode, graph, ir, optimized, asm, life, comparison } = this;
    return [source, bytecode, graph, ir, optimized, asm, life, comparison.listing];
  }

  #open(entry) {
    this.#load(entry);
    this.#select({ offsets: [0] });
    this.onChanged("method");
  }

  /** A call of an abstract method leads to those that may implement it. */
  #linkTo(name) {
    const { simple, descriptor } = partsOf(name);
    const isAlike = (entry) => entry.simple === simple && entry.descriptor === descriptor && simple !== "<init>";
    const entries = this.version.byName.has(name)
      ? [this.version.byName.get(name)]
      : this.version.entries.filter(isAlike);
    if (!entries.length) return undefined;
    return (text) => {
      const link = html("span", { class: "opens", role: "link", title: name }, text);
      link.addEventListener("click", (event) => {
        event.stopPropagation();
        if (entries[0].name === name) this.#open(entries[0]);
        else this.search.begin(`.${simple}${descriptor}`);
      });
      return link;
    };
  }

  #load(entry) {
    if (entry === this.entry) return;
    const method = this.version.method(entry);
    Object.assign(this, { entry, method });
    this.#position = { offsets: [] };
    document.title = `${entry.name} – jaot`;
    this.search.show(entry);
    this.sourceView.show(entry);
    const callees = new Map(entry.calls.map(({ offset, callee }) => [offset, callee]));
    this.bytecode.show(
      bytecodeRows(method, (offset) => (callees.has(offset) ? this.#linkTo(callees.get(offset)) : null)),
    );
    this.graph.show(method.blocks);
    this.ir.show(codeRows(method.ir, colours.ir));
    this.passView.show(method);
    this.asm.show(codeRows(method.asm, colours.assembly));
    if (method.refusal) for (const pane of [this.ir, this.asm]) pane.showMessage(method.refusal);
    if (this.lives) this.life.show(lifeRows(this.lives, entry.name, method));
    this.#showComparison();
  }

  #showComparison() {
    this.layout.showComparison(Boolean(this.comparison.state.compare));
    if (!this.entry) return;
    this.comparison.show(this.entry, this.method);
    this.#link([this.comparison.listing]);
  }

  #select(position, origin) {
    let { offsets } = position;
    if (!offsets) {
      this.#load(this.sourceView.ownerOf(position.line, this.entry) ?? this.entry);
      offsets = this.method.instructions.filter((each) => each.line === position.line).map((each) => each.offset);
    }
    this.#position = { ...position, offsets };
    showDetail(this.#selected(), position.inlined, ({ offset, pass }) => {
      this.comparison.state = {};
      this.#showComparison();
      this.layout.bringIntoView(byId("optimized"));
      this.#select({ offsets: [offset] });
      this.passView.goTo(pass + 1);
      this.onChanged("remark");
    });
    this.layout.makeRoomFor([...byId("detail").querySelectorAll(".remark")].at(-1));
    this.#link(this.#panes(), origin);
  }

  #selected() {
    const offsets = new Set(this.#position.offsets);
    return this.method?.instructions.filter((each) => offsets.has(each.offset)) ?? [];
  }

  #link(panes, origin) {
    const offsets = new Set(this.#position.offsets);
    const lines = new Set([this.#position.line, ...this.#selected().map((each) => each.line)]);
    const onLines = this.method.instructions.filter((each) => each.line !== null && lines.has(each.line));
    const nearOffsets = new Set(onLines.map((each) => each.offset));
    const markOf = (position) => {
      if (position.offsets?.some((each) => offsets.has(each)) ?? lines.has(position.line)) return "linked";
      return position.offsets?.some((each) => nearOffsets.has(each)) ? "near" : undefined;
    };
    for (const pane of panes) pane.link(markOf, origin);
  }
}
