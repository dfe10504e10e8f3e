const byOffset = (list) => new Map(list.map((each) => [each.offset, each]));
const textOf = ({ mnemonic, operands, comment }) => [mnemonic, operands, comment].filter(Boolean).join(" ");

/** A reference to a member loses its tag and its package, so that its name fits a narrow pane. */
const briefly = (comment) => comment.replace(/^\w+ref (?:[^.]+\.)*(?=[^.]+\.[^.]+$)/, "");

/** All that the page shows of one method. It is read only when chosen, so a large class opens quickly. */
export class Method {
  #data;

  constructor(data) {
    this.#data = data;
    const { bytecode, types, cfg, passes, remarks, refusal } = this.#data;
    const frames = byOffset(types.instructions);
    const joins = byOffset(types.joins);
    this.instructions = bytecode.instructions.map((each) => ({
      ...each,
      text: textOf(each),
      comment: briefly(each.comment),
      frame: frames.get(each.offset),
      incoming: joins.get(each.offset)?.incoming ?? [],
      remarks: remarks.filter((remark) => remark.offset === each.offset),
    }));
    this.handlers = bytecode.handlers;
    const instructionAt = byOffset(this.instructions);
    this.blocks = cfg.blocks.map((block) => this.#readBlock(block, instructionAt));
    this.passes = passes.map((pass) => pass.name);
    this.refusal = refusal && `This method is not compiled: ${refusal}.`;
    this.ir = this.#readLines(this.#data.ir);
    this.optimized = this.#readLines(this.#data.optimized);
    this.asm = this.#readLines(this.#data.asm);
    this.baseline = this.#readLines(this.#data.baseline);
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

  #readBlock({ id, instructions, successors, handlers }, instructionAt) {
    const simpleName = (name) => name?.split(".").at(-1) ?? "any";
    return {
      name: `block ${id}`,
      instructions: instructions.map(({ offset }) => instructionAt.get(offset)),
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
