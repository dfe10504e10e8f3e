// The rows of a Listing for compiled code and for bytecode.
import { stackText } from "./detail.js";
import { span } from "./dom.js";

const INSTRUCTION_COLUMNS = 16;
export const SIGNS = { added: "+", removed: "−" };

export const codeRows = (lines, colour) =>
  lines.map(({ text, offset, inlined, kind }) => ({
    margin: `${offset ?? ""}${kind ? ` ${SIGNS[kind]}` : ""}`,
    // Comments that LLVM aligns far to the right would be out of sight in a narrow pane.
    content: colour(text.replace(/^([^"]*?|"[^"]*":) {3,}(?=[#;])/, "$1  ")),
    position: { offsets: offset === undefined ? [] : [offset], inlined },
    kind,
  }));

/** `linkAt` gives a function that wraps text in a link to the method which an instruction names, if there is one. */
export function bytecodeRows({ instructions, blocks, handlers }, linkAt) {
  const leaders = new Set(blocks.map((block) => block.instructions[0]));
  return [
    ...instructions.map((each) => ({
      margin: `${each.offset}`,
      content: [
        span("keyword", each.mnemonic),
        ` ${each.operands} `.padEnd(INSTRUCTION_COLUMNS - each.mnemonic.length),
        span("value", each.frame ? stackText(each.frame.stack) : "unreachable"),
        span("comment", each.comment && " // ", linkAt(each.offset)?.(each.comment) ?? each.comment),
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
