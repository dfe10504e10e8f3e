// A page of `jaot explore --serve` loads itself again after each save, and its address says where it was.
import { byId } from "./dom.js";

const MILLISECONDS_BETWEEN_QUESTIONS = 150;

export async function reloadAfter(version) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN_QUESTIONS));
    const response = await fetch("version").catch(() => null);
    if (!response?.ok) break;
    if ((await response.text()) !== version) return location.reload();
  }
  byId("stopped").hidden = false;
}

/** What `followEdit` will need to know of the selection as it is now. */
export function notesOn({ entry, sourceView, passView }, { line }) {
  return { text: sourceView.lines?.[line - 1], firstLine: entry?.lines[0], pass: passView.name };
}

/** The state with its line and pass moved to where an edit has put them. */
export function followEdit(state, notes, version) {
  const entry = version.counterpartOf(state.method ?? "");
  if (!entry?.lines.length || !notes?.firstLine) return state;
  const nearest = (numbers, wanted) => numbers.toSorted((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0];
  const lines = version.sourceLines(entry) ?? [];
  const expected = Number(state.line) + entry.lines[0] - notes.firstLine;
  const alike = entry.lines.filter((line) => lines[line - 1]?.trim() === notes.text?.trim());
  const passes = version.method(entry).passes.flatMap((name, index) => (name === notes.pass ? [index + 1] : []));
  return { ...state, line: nearest(alike, expected) ?? expected, pass: nearest(passes, state.pass) };
}
