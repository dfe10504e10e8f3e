import { clamp, html } from "./dom.js";

const PAGE = 10;
const MARKS = ["linked", "near"];

/**
 * A pane's scrolling body, whose items are chosen by pointer or keyboard. An item has a `node`, and a `position`
 * that says where in the method it comes from: `{offsets, line}`.
 */
export class Choices {
  items = [];
  #cursor = -1;

  constructor(pane, onChoose) {
    this.name = pane.id;
    this.onChoose = onChoose;
    const label = pane.querySelector("h2").textContent;
    this.body = html("div", { class: "body", role: "listbox", tabindex: 0, "aria-label": label });
    pane.append(this.body);
    this.body.addEventListener("keydown", (event) => this.#onKey(event));
    this.body.addEventListener("click", (event) => {
      const node = event.target.closest("[role=option]");
      if (node)
        this.#choose(
          this.items.findIndex((item) => item.node === node),
          "click",
        );
    });
  }

  setItems(items, content) {
    this.items = items;
    this.#cursor = -1;
    items.forEach(({ node }, index) => {
      node.id = `${this.name}-${index}`;
      node.setAttribute("role", "option");
    });
    this.body.removeAttribute("aria-activedescendant");
    this.body.replaceChildren(content);
    this.body.scrollTo(0, 0);
  }

  showMessage(text) {
    this.setItems([], html("p", { class: "note message" }, text));
  }

  /**
   * `markOf` gives "linked" for a position that is selected, and "near" for one on the same source line. Unless the
   * choice was made here, the best match comes into view.
   */
  link(markOf, origin) {
    const marks = this.items.map((item) => markOf(item.position));
    this.items.forEach((item, index) => {
      if (item.mark === marks[index]) return;
      item.mark = marks[index];
      for (const mark of MARKS) item.node.classList.toggle(mark, mark === item.mark);
    });
    if (origin === this) return;
    const best = marks.indexOf(MARKS.find((mark) => marks.includes(mark)) ?? MARKS[0]);
    this.#moveCursor(best);
    if (best >= 0) this.reveal(this.items[best].node);
  }

  reveal(node) {
    const view = this.body.getBoundingClientRect();
    const box = node.getBoundingClientRect();
    const { clientHeight, clientWidth } = this.body;
    if (box.top < view.top || box.bottom > view.top + clientHeight)
      this.body.scrollTop += box.top - view.top - Math.max(0, clientHeight - box.height) / 3;
    if (box.width < clientWidth && (box.left < view.left || box.right > view.left + clientWidth))
      this.body.scrollLeft += box.left - view.left - (clientWidth - box.width) / 2;
  }

  #moveCursor(index) {
    this.items[this.#cursor]?.node.removeAttribute("aria-selected");
    this.#cursor = index;
    const node = this.items[index]?.node;
    node?.setAttribute("aria-selected", "true");
    if (node) this.body.setAttribute("aria-activedescendant", node.id);
    else this.body.removeAttribute("aria-activedescendant");
  }

  #choose(index, how) {
    this.#moveCursor(index);
    this.onChoose(this.items[index].position, this, how);
  }

  #onKey(event) {
    const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -PAGE, PageDown: PAGE, Home: -Infinity, End: Infinity };
    if (!(event.key in moves) || !this.items.length) return;
    event.preventDefault();
    const index = clamp(this.#cursor + moves[event.key], 0, this.items.length - 1);
    this.reveal(this.items[index].node);
    this.#choose(index, "key");
  }
}
