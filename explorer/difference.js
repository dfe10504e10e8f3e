import { diffArrays } from "diff";

// Beyond this, finding the shortest difference would make the page hesitate.
const MOST_EDITS = 1000;

/** The longest run of pairs, in their order, whose second members rise. */
function longestRise(pairs) {
  const ends = [];
  for (const pair of pairs) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle].pair[1] < pair[1]) low = middle + 1;
      else high = middle;
    }
    ends[low] = { pair, previous: ends[low - 1] };
  }
  const run = [];
  for (let link = ends.at(-1); link; link = link.previous) run.push(link.pair);
  return run.reverse();
}

function placesByKey(keys) {
  const places = new Map();
  keys.forEach((key, index) => (places.has(key) ? places.get(key).push(index) : places.set(key, [index])));
  return places;
}

/** Lines that can be matched in little time: those that each side has once, or else the nth copy with the nth. */
function anchorsOf(before, after) {
  const [left, right] = [before, after].map(placesByKey);
  const shared = [...left].filter(([key]) => right.has(key)).map(([key, places]) => [places, right.get(key)]);
  const unique = shared.filter((sides) => sides.every((places) => places.length === 1));
  const pairs = (unique.length ? unique : shared).flatMap(([first, second]) =>
    first.slice(0, second.length).map((place, copy) => [place, second[copy]]),
  );
  return longestRise(pairs.sort(([first], [second]) => first - second));
}

/** Gives the runs `{count, added, removed}` that turn one list of keys into the other. */
function changesBetween(before, after) {
  const shortest = before.length && after.length && diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (shortest) return shortest;
  const anchors = anchorsOf(before, after);
  if (!anchors.length)
    return [
      { removed: true, count: before.length },
      { added: true, count: after.length },
    ];
  let [read, written] = [0, 0];
  const changes = anchors.flatMap(([left, right]) => {
    const gap = changesBetween(before.slice(read, left), after.slice(written, right));
    [read, written] = [left + 1, right + 1];
    return [...gap, { count: 1 }];
  });
  return changes.concat(changesBetween(before.slice(read), after.slice(written)));
}

/** The lines of both versions in order, as `[before, after]`. A line that only one has is paired with undefined. */
export function pairLines(before, after, keyOf) {
  let [read, written] = [0, 0];
  return changesBetween(before.map(keyOf), after.map(keyOf)).flatMap(({ added, removed, count }) =>
    Array.from({ length: count }, () => [added ? undefined : before[read++], removed ? undefined : after[written++]]),
  );
}
