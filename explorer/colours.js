// Colours for one line of each language. The name of the group that matches is the style's class.
import { span } from "./dom.js";

const STRING = String.raw`(?<string>"(?:[^"\\]|\\.)*")`;
const JAVA_WORDS =
  "abstract assert boolean break byte case catch char class continue default do double else enum extends false " +
  "final finally float for if implements import instanceof int interface long native new null package private " +
  "protected public record return short static super switch synchronized this throw throws true try var void " +
  "volatile while yield";

function language(...patterns) {
  const token = new RegExp(patterns.join("|"), "g");
  return (text) => {
    const parts = [];
    let end = 0;
    for (const match of text.matchAll(token)) {
      const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
      parts.push(text.slice(end, match.index), span(kind, match[0]));
      end = match.index + match[0].length;
    }
    return [...parts, text.slice(end)];
  };
}

export const java = language(
  String.raw`(?<comment>//.*|/\*.*?(?:\*/|$)|^\s*\*(?:[ /].*|$))`,
  STRING,
  String.raw`\b(?<keyword>${JAVA_WORDS.replaceAll(" ", "|")})\b`,
);

export const ir = language(
  String.raw`(?<comment>;.*)`,
  String.raw`(?<label>^[\w.$-]+:)`,
  String.raw`(?<value>%[\w.$-]+)`,
  String.raw`(?<string>"[^"]*")`,
);

export const assembly = language(
  String.raw`(?<comment>#.*)`,
  String.raw`(?<label>^\S+:)`,
  STRING,
  String.raw`(?<keyword>^\s+[a-z]\w*)`,
);
