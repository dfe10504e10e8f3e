import { byId, clamp, html, setChildren, span } from "./dom.js";
import { drawSlots } from "./slots.js";

const MILLISECONDS_PER_STEP = 400;
const MOST_FRAMES = 30;

/** Gives each step its `caller` (the step that the frame below waits in), its `effects`, and what was `printed`. */
function stepsOf(events) {
  const steps = [];
  const threads = new Map();
  let output = "";
  for (const event of events) {
    if (!threads.has(event.thread)) threads.set(event.thread, { frames: [] });
    const thread = threads.get(event.thread);
    if (event.kind === "step") {
      thread.frames.length = event.depth - 1;
      thread.latest = { ...event, caller: thread.frames.findLast(Boolean), effects: [], printed: output.length };
      thread.frames.push(thread.latest);
      steps.push(thread.latest);
    } else if (event.kind === "output") {
      output += event.text;
    } else {
      thread.latest?.effects.push(event);
    }
  }
  return { steps, output };
}

function slotsOf(slots, caption) {
  return slots.flatMap((slot, index) => {
    if (slot.kind === "second") return [];
    const wide = slots[index + 1]?.kind === "second";
    const text = slot.kind === "unset" ? "–" : slot.value;
    return [{ caption: caption(slot, wide ? `${index},${index + 1}` : index), text, wide }];
  });
}

function drawFrame({ method, offset, instruction, locals, stack }) {
  return html(
    "div",
    { class: "frame" },
    html("div", { class: "name", title: method }, method),
    html("div", { class: "name" }, span("title", "pc"), span("pc", `${offset}: ${instruction}`)),
    drawSlots(
      "stack",
      slotsOf(stack, (slot) => slot.kind),
    ),
    drawSlots(
      "locals",
      slotsOf(locals, (slot, number) => (slot.name ? `${number} ${slot.name}` : `${number}`)),
    ),
  );
}

function drawFrames(step) {
  const frames = [];
  let frame = step;
  for (; frame && frames.length < MOST_FRAMES; frame = frame.caller) frames.unshift(drawFrame(frame));
  return frame ? [span("note", `${frame.depth} more`), ...frames] : frames;
}

/** Plays a recorded trace. The position after the last step shows how the recording ended. */
export class Player {
  #slider = byId("step");
  #direction = 0;
  #timer;

  /** `onStep` is told of each move, with the step, or with nothing at the end. */
  constructor(trace, onStep) {
    Object.assign(this, stepsOf(trace.events));
    this.onStep = onStep;
    this.ending = trace.truncated
      ? "The recording ends here; --max-steps makes it longer."
      : `The program ended with status ${trace.exitStatus}.`;
    this.#slider.max = this.steps.length;
    this.#slider.addEventListener("input", () => this.move(0));
    byId("previous-step").addEventListener("click", () => this.move(-1));
    byId("next-step").addEventListener("click", () => this.move(1));
    byId("play").addEventListener("click", () => this.play(1));
    byId("play-backwards").addEventListener("click", () => this.play(-1));
  }

  /** Counted from 1. */
  get number() {
    return this.#slider.valueAsNumber + 1;
  }

  get step() {
    return this.steps[this.number - 1];
  }

  /** Without telling `onStep`. */
  goTo(number) {
    this.#setDirection(0);
    this.#draw(number - 1);
  }

  move(distance) {
    this.#setDirection(0);
    this.#advance(distance);
  }

  /** Pauses if it already plays that way. */
  play(direction) {
    this.#setDirection(direction === this.#direction ? 0 : direction);
  }

  #setDirection(direction) {
    this.#direction = direction;
    clearInterval(this.#timer);
    if (direction) this.#timer = setInterval(() => this.#advance(direction), MILLISECONDS_PER_STEP);
    byId("play").setAttribute("aria-pressed", direction > 0);
    byId("play-backwards").setAttribute("aria-pressed", direction < 0);
  }

  #advance(distance) {
    this.#draw(this.#slider.valueAsNumber + distance);
    this.onStep(this.step);
  }

  #draw(wanted) {
    const { length } = this.steps;
    const index = clamp(wanted, 0, length);
    if (index === 0 || index === length) this.#setDirection(0);
    this.#slider.value = index;
    const step = this.steps[index];
    byId("step-name").textContent = step ? `${index + 1}/${length} ${step.thread}` : "end";
    setChildren(byId("frames"), step ? drawFrames(step) : [span("note", this.ending)]);
    setChildren(
      byId("events"),
      (step?.effects ?? []).map(({ kind, text }) => html("li", {}, span("title", kind), text)),
    );
    byId("output").textContent = this.output.slice(0, step?.printed);
    byId("output").scrollTop = byId("output").scrollHeight;
  }
}
