// Finds the words of a source file that stand for its methods. A class file has only the lines of their instructions.
import { partsOf } from "./Version.js";

// How far above its first instruction a method's name or a lambda's arrow may stand.
const MOST_LINES_ABOVE = 40;

const isLambda = ({ simple }) => simple.startsWith("lambda$");
const nameInSource = ({ holder, simple }) => (simple === "<init>" ? holder.split(/[.$]/).at(-1) : simple);
const escaped = (name) => name.replace(/[^\w]/g, (character) => `\\u{${character.codePointAt(0).toString(16)}}`);

/** With its strings and comments blanked. */
const codeOf = (text = "") =>
  text.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:[ /].*|$)/g, (part) =>
    " ".repeat(part.length),
  );

function* linesAbove(line) {
  for (let above = line; above > Math.max(0, line - MOST_LINES_ABOVE); --above) yield above;
}

/** Gives `{line, start, end}` for the name in a method's header. */
function headerOf(entry, lines) {
  const name = escaped(nameInSource(entry));
  const before = entry.simple === "<init>" ? String.raw`(?<!new\s+|[\w$.])` : String.raw`(?<=[\w$>\]]\s+)`;
  const pattern = new RegExp(String.raw`${before}(?<!\b(?:return|else|throw|yield|do)\s+|->\s+)${name}(?=\s*\()`, "u");
  // A constructor also has the lines of the fields' initialisers, which come before its own.
  for (const first of entry.simple === "<init>" ? entry.lines : entry.lines.slice(0, 1))
    for (const line of entry.simple === "<init>" ? [first, first - 1, first - 2] : linesAbove(first)) {
      const match = pattern.exec(codeOf(lines[line - 1]));
      if (match) return { line, start: match.index, end: match.index + match[0].length };
    }
}

/**
 * `links` has, for each line, the `{start, end, name}` of the words that name a method. `headers` has, for each line
 * with a method's header, that method.
 */
export function findLinks(version, source, lines) {
  const links = new Map();
  const headers = new Map();
  const isFree = (line, start) => !links.get(line)?.some((link) => link.start === start);
  const add = ({ line, start, end }, name) => links.set(line, [...(links.get(line) ?? []), { start, end, name }]);
  const claim = (line, pattern, name) => {
    const match = [...codeOf(lines[line - 1]).matchAll(pattern)].find(({ index }) => isFree(line, index));
    if (match) add({ line, start: match.index, end: match.index + match[0].length }, name);
    return match;
  };

  const entries = version.entries.filter((entry) => entry.source === source && entry.lines.length);
  for (const entry of entries) {
    const header = !isLambda(entry) && headerOf(entry, lines);
    if (!header || !isFree(header.line, header.start)) continue;
    add(header, entry.name);
    if (!headers.has(header.line)) headers.set(header.line, entry);
  }
  // The calls in a lambda come after those of the method that makes it.
  for (const entry of [...entries.filter((each) => !isLambda(each)), ...entries.filter(isLambda).reverse()])
    for (const { line, callee } of entry.calls) {
      const parts = partsOf(callee);
      if (!isLambda(parts)) {
        const name = escaped(nameInSource(parts));
        const call = String.raw`(?<![\w$])${name}(?=\s*(?:<[^()]*>)?\s*\(|::new\b)|(?<=::)${name}(?![\w$])`;
        claim(line, new RegExp(call, "gu"), callee);
      } else if (version.byName.get(callee)?.lines.length) {
        const arrow = /(?<!\b(?:case|default)\b[^>]*)->/g;
        [...linesAbove(version.byName.get(callee).lines[0])].some((above) => claim(above, arrow, callee));
      }
    }
  return { links, headers };
}
