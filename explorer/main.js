import { installControls } from "./controls.js";
import { Explorer } from "./Explorer.js";
import { readData } from "./Method.js";
import { Player } from "./Player.js";

const contents = readData("contents");
const explorer = new Explorer(contents);
const keys = { "[": () => explorer.passView.move(-1), "]": () => explorer.passView.move(1) };

// A constructor that javac supplied is a poor first sight.
explorer.open(
  Math.max(
    0,
    contents.methods.findIndex(({ name }) => !name.includes(".<")),
  ),
);

if (contents.hasTrace) {
  const player = new Player(readData("trace"), ({ method, offset }) => explorer.goTo(method, offset));
  Object.assign(keys, {
    ",": () => player.move(-1),
    ".": () => player.move(1),
    r: () => player.play(-1),
    p: () => player.play(1),
  });
  player.move(0);
}

installControls(keys, () => explorer.revealSelection());
