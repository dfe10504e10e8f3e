// The text's size, the theme, and the keys that work everywhere in the page.
import { byId, clamp } from "./dom.js";

const root = document.documentElement;
const [LEAST_TEXT, MOST_TEXT] = [10, 36];

export const appearance = {
  get state() {
    return { text: parseFloat(root.style.fontSize) || "", theme: root.style.colorScheme };
  },
  set state({ text, theme }) {
    root.style.fontSize = text > 0 ? `${clamp(text, LEAST_TEXT, MOST_TEXT)}px` : "";
    root.style.colorScheme = ["light", "dark"].includes(theme) ? theme : "";
  },
};

/** `actions` adds keys. `onChanged` is told when the user has changed the appearance. */
export function installControls(actions, layout, onChanged) {
  const change = (state) => {
    appearance.state = { ...appearance.state, ...state };
    layout.arrange();
    onChanged();
  };
  const resizeText = (pixels) => change({ text: parseFloat(getComputedStyle(root).fontSize) + pixels });
  const preferredTheme = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const keys = {
    ...actions,
    "+": () => resizeText(2),
    "=": () => resizeText(2),
    "-": () => resizeText(-2),
    z: () => layout.toggleZoom(document.activeElement.closest(".pane, #player")),
    t: () => change({ theme: (root.style.colorScheme || preferredTheme()) === "dark" ? "light" : "dark" }),
    "?": () => byId("help").showModal(),
  };
  layout.panes.forEach((pane, index) => {
    keys[index + 1] = () => {
      layout.bringIntoView(pane);
      pane.querySelector(".body").focus();
      onChanged();
    };
  });

  for (const [id, key] of Object.entries({ smaller: "-", larger: "+", theme: "t", "open-help": "?" }))
    byId(id).addEventListener("click", keys[key]);
  document.addEventListener("keydown", (event) => {
    // Some layouts type brackets with AltGr, which can arrive as Ctrl and Alt together.
    const modified = event.metaKey || event.ctrlKey !== event.altKey;
    if (modified || event.target === byId("method") || byId("help").open || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  });
}
