// Listings with more changes than the shortest difference is sought for still get a true one.
import assert from "node:assert/strict";
import { pairLines } from "../../explorer/difference.js";

for (const distinct of [Infinity, 7]) {
  const before = Array.from({ length: 20_000 }, (_, index) => `line ${index % distinct}`);
  const after = before.flatMap((line, index) => (index % 3 ? [line] : [`new ${index}`]));
  const pairs = pairLines(before, after, (line) => line);
  for (const [side, lines] of [before, after].entries())
    assert.deepEqual(pairs.map((pair) => pair[side]).filter(Boolean), lines);
  const kept = pairs.filter((pair) => pair.every(Boolean));
  assert.ok(kept.every(([old, now]) => old === now));
  assert.ok(kept.length >= (distinct === Infinity ? 13_333 : 3000), `${kept.length} lines were matched`);
}
