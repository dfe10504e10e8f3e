import * as colours from "./colours.js";
import { showDetail, stackText } from "./detail.js";
import { byId, html, setChildren, span } from "./dom.js";
import { Graph } from "./Graph.js";
import { Listing } from "./Listing.js";
import { Method, readData } from "./Method.js";
import { codeRows, PassView } from "./PassView.js";

const INSTRUCTION_COLUMNS = 16;

const sourceRow = (line, content) => ({ margin: `${line}`, content, position: { line } });

function sourceRows(text) {
  const lines = text.replace(/^\uFEFF|\r?\n$|\r$/g, "").split(/\r\n|\r|\n/);
  return lines.map((line, index) => sourceRow(index + 1, colours.java(line)));
}

function bytecodeRows({ instructions, blocks, handlers }) {
  const leaders = new Set(blocks.map((block) => block.instructions[0]));
  return [
    ...instructions.map((each) => ({
      margin: `${each.offset}`,
      content: [
        span("keyword", each.mnemonic),
        ` ${each.operands} `.padEnd(INSTRUCTION_COLUMNS - each.mnemonic.length),
        span("value", each.frame ? stackText(each.frame.stack) : "unreachable"),
        span("comment", each.comment && ` // ${each.comment}`),
      ],
      position: { offsets: [each.offset] },
      kind: leaders.has(each) ? "leader" : "",
    })),
    ...handlers.map(({ start, end, handler, catchType }, index) => ({
      margin: "catch",
      content: [`${catchType ?? "any"} from ${start} until ${end} at ${handler}`],
      position: { offsets: instructions.map((each) => each.offset).filter((each) => start <= each && each < end) },
      kind: index ? "" : "leader",
    })),
  ];
}

/** The six panes, and the selection that they share: a set of bytecode offsets in one method. */
export class Explorer {
  #choice = byId("method");
  #position = { offsets: [] };
  #sourceIndex;

  /** Each of `methods` is `{name, source, lines}`; `sources` holds the names of the source files. */
  constructor({ methods, sources }) {
    Object.assign(this, { methods, sources });
    const select = (position, origin) => this.#select(position, origin);
    const listing = (name) => new Listing(byId(name), select);
    this.source = listing("source");
    this.bytecode = listing("bytecode");
    this.graph = new Graph(byId("graph"), select);
    this.ir = listing("ir");
    this.optimized = listing("optimized");
    this.asm = listing("asm");
    this.passView = new PassView(this.optimized, () => this.#link([this.optimized]));
    setChildren(
      this.#choice,
      methods.map(({ name }) => html("option", {}, name)),
    );
    this.#choice.addEventListener("change", () => this.open(this.#choice.selectedIndex));
  }

  open(index) {
    this.#load(index);
    this.#select({ offsets: [0] });
  }

  /** Follows the trace, where it is in a method that the page holds. */
  goTo(name, offset) {
    const index = this.methods.findIndex((each) => each.name === name);
    if (index >= 0) this.#load(index);
    this.#select({ offsets: index < 0 ? [] : [offset] });
  }

  revealSelection() {
    this.#select(this.#position);
  }

  #load(index) {
    if (index === this.index) return;
    this.index = index;
    this.#choice.selectedIndex = index;
    this.#position = { offsets: [] };
    const method = new Method(index);
    this.method = method;
    document.title = `${this.methods[index].name} – jaot`;
    this.#showSource(this.methods[index]);
    this.bytecode.show(bytecodeRows(method));
    this.graph.show(method.blocks);
    this.ir.show(codeRows(method.ir, colours.ir));
    this.passView.show(method);
    this.asm.show(codeRows(method.asm, colours.assembly));
    if (method.refusal) for (const pane of [this.ir, this.optimized, this.asm]) pane.showMessage(method.refusal);
  }

  #showSource({ source, lines }) {
    byId("source-name").textContent = this.sources[source] ?? "the file was not found";
    if (source === null) this.source.show(lines.map((line) => sourceRow(line, [span("comment", "…")])));
    else if (source !== this.#sourceIndex) this.source.show(sourceRows(readData(`source-${source}`)));
    this.#sourceIndex = source;
    const own = new Set(lines);
    for (const { node, position } of this.source.items) node.classList.toggle("own", own.has(position.line));
  }

  /** A source line may belong to several methods, as with a lambda. The one that is open comes first. */
  #offsetsOfLine(line) {
    const holdsLine = ({ source, lines }) => source === this.#sourceIndex && lines.includes(line);
    const index = holdsLine(this.methods[this.index]) ? this.index : this.methods.findIndex(holdsLine);
    if (index >= 0) this.#load(index);
    return this.method.instructions.filter((each) => each.line === line).map((each) => each.offset);
  }

  #select(position, origin) {
    this.#position = { ...position, offsets: position.offsets ?? this.#offsetsOfLine(position.line) };
    const selected = this.#link([this.source, this.bytecode, this.graph, this.ir, this.optimized, this.asm], origin);
    showDetail(selected, position.inlined);
  }

  /** Gives the selected instructions. */
  #link(panes, origin) {
    const offsets = new Set(this.#position.offsets);
    const selected = this.method.instructions.filter((each) => offsets.has(each.offset));
    const lines = new Set(selected.map((each) => each.line));
    const onLines = this.method.instructions.filter((each) => each.line !== null && lines.has(each.line));
    const nearOffsets = new Set(onLines.map((each) => each.offset));
    const markOf = (position) => {
      if (position.offsets?.some((each) => offsets.has(each)) ?? lines.has(position.line)) return "linked";
      return position.offsets?.some((each) => nearOffsets.has(each)) ? "near" : undefined;
    };
    for (const pane of panes) pane.link(markOf, origin);
    return selected;
  }
}
