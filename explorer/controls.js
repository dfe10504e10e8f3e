// What changes how the page looks, and the keys that work everywhere in it.
import { byId, clamp, html } from "./dom.js";

const root = document.documentElement;
const panes = [...document.querySelectorAll(".pane")];

function resizeText(pixels) {
  root.style.fontSize = `${clamp(parseFloat(getComputedStyle(root).fontSize) + pixels, 10, 36)}px`;
}

function switchTheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.style.colorScheme = (root.style.colorScheme || preferred) === "dark" ? "light" : "dark";
}

const zoomedPane = () => panes.find((pane) => pane.classList.contains("zoomed"));

function zoomTo(chosen) {
  for (const pane of panes) pane.classList.toggle("zoomed", pane === chosen);
}

/** `actions` adds keys. `onRearranged` is called when panes change their size. */
export function installControls(actions, onRearranged) {
  const rearranging = (action) => () => {
    action();
    onRearranged();
  };
  const keys = {
    ...actions,
    "+": rearranging(() => resizeText(2)),
    "-": rearranging(() => resizeText(-2)),
    z: rearranging(() => zoomTo(zoomedPane() ? null : document.activeElement.closest(".pane"))),
    t: switchTheme,
    m: () => byId("method").focus(),
    "?": () => byId("help").showModal(),
  };
  keys["="] = keys["+"];

  const addSwitch = (section) => {
    const box = html("input", { type: "checkbox", checked: "" });
    byId("shown").append(html("label", {}, box, section.querySelector("h2").textContent));
    box.addEventListener(
      "change",
      rearranging(() => {
        section.hidden = !box.checked;
        zoomTo(null);
      }),
    );
    return box;
  };

  panes.forEach((pane, index) => {
    const box = addSwitch(pane);
    keys[index + 1] = rearranging(() => {
      box.checked = true;
      pane.hidden = false;
      if (zoomedPane()) zoomTo(pane);
      pane.querySelector(".body").focus();
    });
  });
  if (!byId("player").hidden) addSwitch(byId("player"));

  for (const [id, key] of Object.entries({ smaller: "-", larger: "+", theme: "t", "open-help": "?" }))
    byId(id).addEventListener("click", keys[key]);
  document.addEventListener("keydown", (event) => {
    // Some layouts type brackets with AltGr, which can arrive as Ctrl and Alt together.
    const modified = event.metaKey || event.ctrlKey !== event.altKey;
    // In the list of methods, typing searches.
    const searching = event.target === byId("method") && /^[a-z.]$/i.test(event.key);
    if (modified || searching || byId("help").open || !(event.key in keys)) return;
    event.preventDefault();
    keys[event.key]();
  });
}
