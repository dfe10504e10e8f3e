import { byId, clamp, html, setChildren } from "./dom.js";

const MOST_SHOWN = 200;

/** The field that names the open method, and lists those that have all the words typed into it. */
export class MethodSearch {
  #field = byId("method");
  #list = byId("methods");
  #matches = [];
  #cursor = 0;
  #current;

  constructor(entries, onChosen) {
    Object.assign(this, { entries, onChosen });
    Object.assign(this.#list, { role: "listbox", ariaLabel: "Methods" });
    this.#field.addEventListener("focus", () => {
      this.#field.select();
      this.#search("");
    });
    this.#field.addEventListener("input", () => this.#search(this.#field.value));
    this.#field.addEventListener("blur", () => this.#close());
    this.#field.addEventListener("keydown", (event) => this.#onKey(event));
    // The field keeps the focus until the click.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
    this.#list.addEventListener("click", ({ target }) => this.#choose([...this.#list.children].indexOf(target)));
  }

  show(entry) {
    this.#current = entry;
    this.#field.value = entry.name;
  }

  begin(words) {
    this.#field.focus();
    if (words) this.#search((this.#field.value = words));
  }

  #search(text) {
    const words = text.toLowerCase().match(/\S+/g) ?? [];
    const found = this.entries.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
    const first = clamp(found.indexOf(this.#current) - MOST_SHOWN / 2, 0, Math.max(0, found.length - MOST_SHOWN));
    this.#matches = found.slice(first, first + MOST_SHOWN);
    const hidden = found.length - this.#matches.length;
    const note = hidden ? `${hidden} more; type a part of the name` : !found.length && "No method has that name";
    setChildren(this.#list, [
      ...this.#matches.map(({ name, index }) => html("div", { role: "option", id: `method-${index}` }, name)),
      ...(note ? [html("div", { class: "note" }, note)] : []),
    ]);
    this.#list.hidden = false;
    this.#field.setAttribute("aria-expanded", true);
    this.#moveCursor(words.length ? 0 : this.#matches.indexOf(this.#current));
  }

  #moveCursor(index) {
    this.#list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    this.#cursor = clamp(index, 0, this.#matches.length - 1);
    if (!this.#matches.length) return;
    const option = this.#list.children[this.#cursor];
    option.setAttribute("aria-selected", true);
    option.scrollIntoView({ block: "nearest" });
    this.#field.setAttribute("aria-activedescendant", option.id);
  }

  #choose(index) {
    const entry = this.#matches[index];
    if (!entry) return;
    this.#field.blur();
    this.onChosen(entry);
  }

  #close() {
    this.#list.hidden = true;
    this.#field.setAttribute("aria-expanded", false);
    this.#field.value = this.#current?.name ?? "";
  }

  #onKey(event) {
    const actions = {
      ArrowUp: () => this.#moveCursor(this.#cursor - 1),
      ArrowDown: () => this.#moveCursor(this.#cursor + 1),
      Enter: () => this.#choose(this.#cursor),
      Escape: () => this.#field.blur(),
    };
    if (!(event.key in actions) || event.isComposing) return;
    event.preventDefault();
    actions[event.key]();
  }
}
