import { byId } from "./dom.js";
import { Method } from "./Method.js";

/** One of the JSON blocks that `jaot explore` wrote into the page, or null; see driver/inspect/PageData.h. */
export const readData = (name) => JSON.parse(byId(`data-${name}`)?.textContent ?? "null");

export const linesOfText = (text) => text.replace(/^\uFEFF|\r?\n$|\r$/g, "").split(/\r\n|\r|\n/);

/** The parts of "geo.Circle.area()D". */
export function partsOf(name) {
  const [, holder, simple, descriptor] = name.match(/^(.*)\.([^.]*)(\(.*)$/s) ?? [name, "", name, ""];
  return { holder, simple, descriptor };
}

/** One version of the program: the page's own, or the one that it is compared with. */
export class Version {
  #prefix;

  constructor(prefix = "") {
    this.#prefix = prefix;
    const { methods = [], sources = [] } = readData(`${prefix}contents`) ?? {};
    /** Each is `{name, source, lines, calls}`, with its index and the parts of its name. */
    this.entries = methods.map((entry, index) => ({ ...entry, ...partsOf(entry.name), index }));
    this.sourceNames = sources;
    this.byName = new Map(this.entries.map((entry) => [entry.name, entry]));
  }

  method(entry) {
    return new Method(readData(`${this.#prefix}method-${entry.index}`));
  }

  /** Null if the file was not found. */
  sourceLines({ source }) {
    return source === null ? null : linesOfText(readData(`${this.#prefix}source-${source}`));
  }

  /** The method of this name or else, since an edit may have changed one of them, with two of its three parts. */
  counterpartOf(name) {
    const { holder, simple, descriptor } = partsOf(name);
    const namesakes = this.entries.filter((entry) => entry.simple === simple);
    return (
      this.byName.get(name) ??
      namesakes.find((entry) => entry.holder === holder) ??
      namesakes.find((entry) => entry.descriptor === descriptor)
    );
  }
}
