// The strip that explains what is selected.
import { byId, html, setChildren, span } from "./dom.js";
import { explain } from "./opcodes.js";
import { drawSlots } from "./slots.js";

const withoutPackages = (type) => type.replace(/(?:[^\s.]+\.)+/g, "");
export const stackText = (stack) => `[${stack.map(withoutPackages).join(", ")}]`;

const paragraph = (title, text) => html("p", {}, span("title", title), text);
const typeSlot = (caption, type) => ({ caption, text: withoutPackages(type), wide: ["long", "double"].includes(type) });
const localName = ({ slot, name }) => (name ? `${slot} ${name}` : `${slot}`);

function drawRemark(remark, showPass) {
  const { kind, subject, fate, by, pass, detail, inlined } = remark;
  const cause = pass < 0 ? by : html("button", { type: "button", class: "opens", title: "Show that pass" }, by);
  if (pass >= 0) cause.addEventListener("click", () => showPass(remark));
  const words = [
    subject,
    inlined && ` in ${inlined}`,
    (subject || inlined) && ": ",
    fate,
    by && " by ",
    cause,
    detail && ` (${detail})`,
  ];
  return html("p", { class: inlined ? "" : "remark" }, span("title", kind), ...words);
}

function drawIncoming({ offset, stack, locals }) {
  const held = locals.map((local) => `${localName(local)}: ${withoutPackages(local.type)}`).join(", ");
  return paragraph(`merged from ${offset ?? "the entry"}`, `stack ${stackText(stack)}, locals [${held}]`);
}

function drawFrame(frame) {
  if (!frame) return [span("note", "No path reaches this instruction.")];
  return [
    drawSlots(
      "locals",
      frame.locals.map((local) => typeSlot(localName(local), local.type)),
    ),
    drawSlots(
      "stack",
      frame.stack.map((type, index) => typeSlot(index === frame.stack.length - 1 ? "top" : " ", type)),
    ),
  ];
}

function summarise(instructions) {
  if (!instructions.length) return "Select a line in any pane to see what belongs to it in the others.";
  const offsets = instructions.map((each) => each.offset).join(", ");
  return `The instructions at ${offsets}. Select one in the bytecode to have it explained.`;
}

/** `showPass` is given a remark whose pass the user asks for. */
export function showDetail(instructions, inlined, showPass) {
  const [first] = instructions;
  const remarks = instructions.flatMap((each) => each.remarks);
  const drawAll = (isWanted) => remarks.filter(isWanted).map((remark) => drawRemark(remark, showPass));
  const words = html("div", {});
  setChildren(words, [
    ...(instructions.length === 1 ? [html("p", {}, html("code", {}, `${first.offset}: ${first.text}`))] : []),
    ...drawAll((remark) => !remark.inlined),
    instructions.length === 1
      ? html("p", {}, explain(first.mnemonic))
      : html("p", { class: "note" }, summarise(instructions)),
    ...(inlined ? [paragraph("inlined from", inlined)] : []),
    ...drawAll((remark) => remark.inlined),
    ...(first?.incoming ?? []).map(drawIncoming),
  ]);
  byId("detail").replaceChildren(words, html("div", {}, ...(first ? drawFrame(first.frame) : [])));
}
