import * as colours from "./colours.js";
import { byId, span } from "./dom.js";
import { findLinks } from "./sourceLinks.js";
import { linesOfText } from "./Version.js";

const sourceRow = (line, content) => ({ margin: `${line}`, content, position: { line } });
const messageRow = (text) => ({ margin: "", content: [text], position: { offsets: [] }, kind: "error" });

/** The file as it was saved, with each of javac's messages under its line, and any others at the top. */
function failureRows({ messages, path, source = "" }) {
  const rows = linesOfText(source).map((text, index) => [
    { ...sourceRow(index + 1, colours.java(text)), position: { offsets: [] } },
  ]);
  const top = [];
  for (const message of messages.trimEnd().split(/\n(?=\S.*\.java:\d+: |\d+ \S+$|jaot: )/m)) {
    const [first, , ...rest] = message.split("\n");
    const [, file, line, text] = first.match(/^(.*):(\d+): (.*)/) ?? [];
    const place = file?.split("/").at(-1) === path.split("/").at(-1) && rows[Math.min(line, rows.length) - 1];
    // javac's second line quotes the source, and its third points into that.
    if (place) place.push(...[rest[0] ?? "", text, ...rest.slice(1)].map(messageRow));
    else top.push(...message.split("\n").map(messageRow));
  }
  return rows.some((group) => group.length > 1) ? [...rows.flat(), ...top] : [...top, ...rows.flat()];
}

/** Fills a listing with a method's source file. */
export class SourceView {
  #source;
  #hasFailed = false;
  #headers = new Map();
  lines = null;

  /** `linkTo` gives a function that wraps text in a link to the method of a name, if there is one to open. */
  constructor(listing, version, linkTo) {
    Object.assign(this, { listing, version, linkTo });
  }

  show(entry) {
    if (this.#hasFailed) return;
    byId("source-name").textContent = this.version.sourceNames[entry.source] ?? "the file was not found";
    if (entry.source === null || entry.source !== this.#source) this.#draw(entry);
    const own = new Set(entry.lines);
    for (const { node, position } of this.listing.items) node.classList.toggle("own", own.has(position.line));
  }

  showFailure(failure) {
    this.#hasFailed = true;
    this.listing.show(failureRows(failure));
    byId("source-name").textContent = "has errors; the rest shows the last good save";
    this.revealError();
  }

  revealError() {
    const first = this.listing.items.find(({ node }) => node.classList.contains("error"));
    if (first) this.listing.reveal(first.node);
  }

  /** The method that a line belongs to. There may be several, as with a lambda, and then `current` comes first. */
  ownerOf(line, current) {
    const holdsLine = ({ source, lines }) => source === this.#source && lines.includes(line);
    if (holdsLine(current)) return current;
    return this.#headers.get(line) ?? (this.#source === null ? undefined : this.version.entries.find(holdsLine));
  }

  #draw(entry) {
    this.#source = entry.source;
    this.lines = this.version.sourceLines(entry);
    const { links, headers } = findLinks(this.version, entry.source, this.lines ?? []);
    this.#headers = headers;
    this.listing.show(
      this.lines?.map((text, index) => sourceRow(index + 1, this.#contentOf(text, links.get(index + 1) ?? []))) ??
        entry.lines.map((line) => sourceRow(line, [span("comment", "…")])),
    );
  }

  #contentOf(text, links) {
    let done = 0;
    const parts = links
      .toSorted((first, second) => first.start - second.start)
      .flatMap(({ start, end, name }) => {
        const link = this.linkTo(name)?.(text.slice(start, end));
        if (!link) return [];
        const before = colours.java(text.slice(done, start));
        done = end;
        return [...before, link];
      });
    return [...parts, ...colours.java(text.slice(done))];
  }
}
