import { byId, clamp, html } from "./dom.js";

// In the text's size.
const LEAST_PANE_WIDTH = 16;
const LEAST_SHARE = 0.1;
const SHARE_OF_KEY = 0.05;
const MOST_DOCK_OF_WINDOW = 0.5;

const root = document.documentElement;
const textSize = () => parseFloat(getComputedStyle(root).fontSize);

/** Which parts are shown, in which rows, and how large. */
export class Layout {
  #main = document.querySelector("main");
  #dock = byId("dock");
  #switches = new Map();
  /** How each box that was resized grows, by its id. */
  #shares = new Map();
  #zoomed = null;
  #compares = false;

  /** `panes` and `player` are those that the page has. `onChanged` is told whether the user has made the change. */
  constructor(panes, player, onChanged) {
    Object.assign(this, { panes, player, onChanged });
    for (const part of [...panes, ...(player ? [player] : [])]) this.#addControls(part);
    this.#dock.before(this.#separator("horizontal"));
    if (player) player.before(this.#separator("vertical"));
    addEventListener("resize", () => this.arrange());
  }

  get state() {
    return {
      panes: [...this.#switches].flatMap(([part, box]) => (box.checked ? [part.id] : [])).join(),
      zoom: this.#zoomed?.id,
      sizes: [...this.#shares].map(([id, share]) => `${id}:${share.toFixed(2)}`).join(),
    };
  }

  set state({ panes, zoom, sizes = "" }) {
    for (const [part, box] of this.#switches) box.checked = panes.split(",").includes(part.id);
    this.#zoomed = [...this.#switches.keys()].find((part) => part.id === zoom) ?? null;
    const shares = sizes.split(",").map((size) => size.split(":"));
    this.#shares = new Map(shares.filter(([, share]) => share > 0).map(([id, share]) => [id, Number(share)]));
    this.arrange();
  }

  showComparison(compares) {
    if (compares === this.#compares) return;
    this.#compares = compares;
    this.arrange();
  }

  /** Lets a part fill the window or, if one does, puts it back. */
  toggleZoom(part) {
    this.#zoomed = this.#zoomed || !this.#switches.has(part) ? null : part;
    this.arrange(true);
  }

  bringIntoView(pane) {
    if (pane.checkVisibility()) return pane.scrollIntoView({ block: "nearest" });
    this.#switches.get(pane).checked = true;
    this.#zoomed &&= pane;
    this.arrange();
  }

  /** Makes the strip below the panes tall enough to show this node. It does not shrink again at the next step. */
  makeRoomFor(node) {
    if (!node?.checkVisibility() || this.#zoomed === this.player || this.#shares.has(this.#dock.id)) return;
    const view = node.closest("#detail, #frames");
    const lacking = node.getBoundingClientRect().bottom - view.getBoundingClientRect().top - view.clientHeight;
    const height = Math.min(this.#dock.offsetHeight + lacking + textSize() / 2, innerHeight * MOST_DOCK_OF_WINDOW);
    if (lacking > 0) this.#dock.style.minHeight = `${height}px`;
  }

  arrange(isByUser = false) {
    const focused = document.activeElement;
    const isOn = (part) => (this.#zoomed ? part === this.#zoomed : this.#switches.get(part).checked);
    const shown = this.#compares && !this.#zoomed ? [byId("comparison")] : this.panes.filter(isOn);
    const columns = Math.max(1, Math.floor(innerWidth / textSize() / LEAST_PANE_WIDTH));
    const rows = Math.max(Math.ceil(shown.length / columns), shown.length > 3 ? 2 : 1);
    const inRow = Math.ceil(shown.length / rows);
    const strips = [];
    byId("unseen").append(...document.querySelectorAll(".pane"));
    for (let start = 0; start < shown.length; start += inRow) {
      const panes = this.#separated(shown.slice(start, start + inRow), "vertical");
      strips.push(html("div", { class: "strip", id: `row${strips.length + 1}` }, ...panes));
    }
    this.#main.replaceChildren(...this.#separated(strips, "horizontal"));
    if (this.player) this.player.hidden = !this.#switches.get(this.player).checked && this.#zoomed !== this.player;
    document.body.classList.toggle("run-alone", Boolean(this.player) && this.#zoomed === this.player);
    this.#dock.style.minHeight = "";
    this.#applyShares();
    focused.focus({ preventScroll: true });
    this.onChanged(isByUser);
  }

  #applyShares() {
    for (const box of document.querySelectorAll("main, .strip, .pane, #dock, #dock > section")) {
      const share = this.#shares.get(box.id);
      box.style.flex = share ? `${share} 1 0` : "";
    }
  }

  #addControls(part) {
    const name = part.querySelector("h2").textContent;
    const box = html("input", { type: "checkbox" });
    box.addEventListener("change", () => {
      this.#zoomed = null;
      this.arrange(true);
    });
    this.#switches.set(part, box);
    byId("shown").append(html("label", {}, box, name));
    const zoom = html("button", { type: "button", class: "zoom", "aria-label": `Let ${name} fill the window` }, "□");
    zoom.addEventListener("click", () => this.toggleZoom(part));
    part.querySelector(".bar").append(zoom);
  }

  #separated(boxes, orientation) {
    return boxes.flatMap((box, index) => (index ? [this.#separator(orientation), box] : [box]));
  }

  /** Dragging it, or an arrow key, moves room from one of its neighbours to the other. */
  #separator(orientation) {
    const attributes = { role: "separator", "aria-orientation": orientation, "aria-label": "Resize", tabindex: 0 };
    const node = html("div", attributes);
    const [start, extent, pointer] =
      orientation === "vertical" ? ["x", "width", "clientX"] : ["y", "height", "clientY"];
    const move = (shareOfFirst) => {
      const boxes = [node.previousElementSibling, node.nextElementSibling];
      const [first, second] = boxes.map((box) => box.getBoundingClientRect());
      const room = first[extent] + second[extent];
      const share = clamp(shareOfFirst(first, room), LEAST_SHARE, 1 - LEAST_SHARE);
      const total = boxes.reduce((sum, box) => sum + (this.#shares.get(box.id) ?? 1), 0);
      this.#shares.set(boxes[0].id, total * share).set(boxes[1].id, total * (1 - share));
      this.#dock.style.minHeight = "";
      this.#applyShares();
      this.onChanged(true);
    };
    node.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      node.setPointerCapture(event.pointerId);
    });
    node.addEventListener("pointermove", (event) => {
      if (node.hasPointerCapture(event.pointerId)) move((first, room) => (event[pointer] - first[start]) / room);
    });
    node.addEventListener("keydown", ({ key }) => {
      const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
      if (direction) move((first, room) => first[extent] / room + direction * SHARE_OF_KEY);
    });
    return node;
  }
}
