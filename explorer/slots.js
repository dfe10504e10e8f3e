import { html, span } from "./dom.js";

/** A titled row of boxes. A slot is `{caption, text}`, with `wide` if it takes the room of two. */
export function drawSlots(title, slots) {
  const boxes = slots.map(({ caption, text, wide }) =>
    html("span", { class: wide ? "slot wide" : "slot", title: text }, span("caption", caption), span("content", text)),
  );
  return html("div", { class: "slots" }, span("title", title), ...(boxes.length ? boxes : [span("note", "empty")]));
}
