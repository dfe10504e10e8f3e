// Changes of one kind that come faster than this, as from a key that is held down, make one entry in the history.
const MILLISECONDS_APART = 500;
// Browsers ignore a page that changes its history much more often than this.
const LEAST_MILLISECONDS = 100;
const JUMPS = ["method", "click", "remark"];

/** Keeps the page's state in the fragment of its address. */
export class Address {
  #lastKind;
  #changedAt = -Infinity;
  #pending;
  #latest;

  /** `describe` gives `{state, notes}`. The notes stay with the history's entry, but are no part of a link. */
  constructor(describe, onReturn) {
    this.describe = describe;
    addEventListener("popstate", () => {
      clearTimeout(this.#pending);
      this.#pending = this.#lastKind = undefined;
      onReturn();
    });
  }

  read() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  }

  /** Without a kind, it amends the present entry. */
  record(kind) {
    const isBurst = kind === this.#lastKind && performance.now() - this.#changedAt < MILLISECONDS_APART;
    [this.#lastKind, this.#changedAt] = [kind, performance.now()];
    const entry = this.#entry();
    if (isBurst && !JUMPS.includes(kind)) {
      this.#latest = entry;
      this.#pending ??= setTimeout(() => this.#flush(), LEAST_MILLISECONDS);
      return;
    }
    this.#flush();
    history[kind && entry[2] !== location.hash ? "pushState" : "replaceState"](...entry);
  }

  #entry() {
    const { state, notes } = this.describe();
    const given = Object.entries(state).filter(([, value]) => value !== undefined && value !== null && value !== "");
    return [notes, "", `#${new URLSearchParams(given)}`.replaceAll("%2C", ",")];
  }

  #flush() {
    if (this.#pending === undefined) return;
    clearTimeout(this.#pending);
    this.#pending = undefined;
    history.replaceState(...this.#latest);
  }
}
