import { Choices } from "./Choices.js";
import { html, span } from "./dom.js";

// The browser lays out only the groups in view, which keeps a listing of many thousand rows quick.
const ROWS_IN_GROUP = 50;

/** Rows of text. A row is `{margin, content, position}`, with an optional `kind` for its style. */
export class Listing extends Choices {
  show(rows) {
    const items = rows.map(({ margin, content, position, kind = "" }) => ({
      node: html("div", { class: `row ${kind}` }, span("margin", margin), ...content),
      position,
    }));
    const content = html("div", { class: "rows" });
    for (let start = 0; start < items.length; start += ROWS_IN_GROUP) {
      const nodes = items.slice(start, start + ROWS_IN_GROUP).map((item) => item.node);
      const group = html("div", { class: "group" }, ...nodes);
      group.style.setProperty("--rows", nodes.length);
      content.append(group);
    }
    content.style.setProperty(
      "--columns",
      items.reduce((most, { node }) => Math.max(most, columnsOf(node)), 0),
    );
    this.setItems(items, content);
  }
}

function columnsOf(node) {
  // A tab is up to four columns wide, and so no narrower than the room that a wide character needs.
  return node.textContent.replace(/[^ -~]/g, "    ").length;
}
