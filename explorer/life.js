// The rows of a method's life: what the JIT did with it in the run. See driver/trace/Lives.h.
import { span } from "./dom.js";

const TIERS = { baseline: "Baseline code", light: "Lightly optimised code", hot: "Optimised code" };

const count = (number) => number.toLocaleString("en");
const codeName = ({ tier, loop }) => `${TIERS[tier]}${loop === undefined ? "" : ` for the loop at ${loop}`}`;
const heading = (kind, text) => ({ content: [text], position: { offsets: [] }, kind: `event ${kind}` });

function item(title, text, offset) {
  const position = { offsets: offset === undefined ? [] : [offset] };
  return { margin: `${offset ?? ""}`, content: [span("keyword", `${title} `), text], position };
}

function siteText({ counts, receivers }, { mnemonic, comment }) {
  if (mnemonic.startsWith("if")) return `${mnemonic} jumped ${count(counts[1])} times, went on ${count(counts[0])}`;
  if (mnemonic.endsWith("switch")) return `default ${count(counts[0])}, cases ${counts.slice(1).map(count).join(" ")}`;
  const classes = receivers.map(([name, times]) => `${name} ${count(times)}`).join(", ");
  return `${comment.replace(/\(.*/, "")} called ${count(counts[0])} times${classes && `, on ${classes}`}`;
}

function compiledRows(event, method) {
  const { profile, calls = [], assumptions = [] } = event;
  const instructionAt = (offset) => method.instructions.find((each) => each.offset === offset);
  const rows = [
    heading(event.tier, `${codeName(event)}, ${count(event.bytes)} bytes`),
    ...(event.tier === "baseline" ? [item("counts", "its calls, branches and receivers")] : []),
    ...(profile ? [item("profile", `entered ${count(profile.calls)} times`)] : []),
    ...(profile?.sites ?? []).map((site) => item("profile", siteText(site, instructionAt(site.offset)), site.offset)),
    ...assumptions.map(({ offset, fact, isTested, inlined }) =>
      item(isTested ? "guesses" : "assumes", `${fact}${inlined && ` (in ${inlined})`}`, offset),
    ),
    ...calls.map(({ fate, subject, detail, offset, inlined }) =>
      item(
        fate === "inlined" ? "inlines" : "calls",
        `${subject}${inlined && ` (in ${inlined})`}${detail && `: ${detail}`}`,
        offset,
      ),
    ),
  ];
  return [
    ...new Map(rows.map((row) => [row.margin + row.content.map((part) => part.textContent ?? part), row])).values(),
  ];
}

function exitRows(event) {
  const place = event.inlined ? `at ${event.offset} of ${event.inlined}` : "here";
  return [
    heading("exit", "Back to the interpreter"),
    item(
      event.isWithdrawn ? "deoptimised" : "guessed wrong",
      `${place}, in ${codeName(event).toLowerCase()}`,
      event.inlined ? undefined : event.offset,
    ),
  ];
}

/** `events` are those of all methods, in the order of time. */
export function lifeRows(events, name, method) {
  const rows = events.flatMap((event) => {
    if (event.method !== name) {
      const wasInlined = event.calls?.some(({ subject, fate }) => subject === name && fate === "inlined");
      return wasInlined ? [heading(event.tier, `Inlined into ${event.method}`)] : [];
    }
    if (event.kind === "compiled") return compiledRows(event, method);
    if (event.kind === "exit") return exitRows(event);
    return [heading("exit", `${codeName(event)} withdrawn`), item("because", event.reason)];
  });
  let number = 0;
  return [
    heading("interpreted", "Interpreted"),
    ...(rows.length ? rows : [item("never compiled:", "it did not run often enough")]),
  ].map((row) => ({ ...row, margin: row.margin ?? `${++number}.` }));
}
