import { byId } from "./dom.js";

/** One of the JSON blocks that `jaot explore` wrote into the page; see driver/inspect/PageData.h. */
export const readData = (name) => JSON.parse(byId(`data-${name}`).textContent);

const textOf = ({ mnemonic, operands, comment }) => [mnemonic, operands, comment].filter(Boolean).join(" ");

/** All that the page shows of one method. It is read only when chosen, so a large class opens quickly. */
export class Method {
  #data;

  constructor(index) {
    this.#data = readData(`method-${index}`);
    const { bytecode, types, cfg, passes, remarks, refusal } = this.#data;
    const frames = new Map(types.instructions.map((each) => [each.offset, each]));
    this.instructions = bytecode.instructions.map((each) => ({
      ...each,
      text: textOf(each),
      frame: frames.get(each.offset),
      incoming: types.joins.find((join) => join.offset === each.offset)?.incoming ?? [],
      remarks: remarks.filter((remark) => remark.offset === each.offset),
    }));
    this.handlers = bytecode.handlers;
    this.blocks = cfg.blocks.map((block) => this.#readBlock(block));
    this.passes = passes.map((pass) => pass.name);
    this.refusal = refusal;
    this.ir = this.#readLines(this.#data.ir);
    this.optimized = this.#readLines(this.#data.optimized);
    this.asm = this.#readLines(this.#data.asm);
  }

  before(pass) {
    return pass ? this.after(pass - 1) : this.ir;
  }

  after(pass) {
    return this.#readLines(this.#data.passes[pass].lines);
  }

  #readLines(runs) {
    return runs
      .flatMap(([first, count]) => this.#data.lines.slice(first, first + count))
      .map(([text, offset, inlined]) => ({ text, offset: offset < 0 ? undefined : offset, inlined }));
  }

  #readBlock({ id, start, end, successors, handlers }) {
    const simpleName = (name) => name?.split(".").at(-1) ?? "any";
    return {
      name: `block ${id}`,
      instructions: this.instructions.filter(({ offset }) => start <= offset && offset < end),
      edges: [
        ...successors.map(({ block, label }) => ({ to: `block ${block}`, label: label ?? "" })),
        ...handlers.map(({ block, catchType }) => ({
          to: `block ${block}`,
          label: simpleName(catchType),
          exceptional: true,
        })),
      ],
    };
  }
}
