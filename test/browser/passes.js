// On the page of Tally.java: each pass is shown against the one before it, from the IR to the optimised IR.
import assert from "node:assert/strict";
import { clickRow, press, text, withPage } from "./browser.js";

/** The pane's lines without those of one kind, and without what renumbering or reordering alone changes. */
const linesOf = (page, pane, leftOut) =>
  page
    .locator(`#${pane} .row:not(.${leftOut})`)
    .evaluateAll((rows) =>
      rows.map((row) => row.textContent.slice(row.firstChild.textContent.length).replace(/\d+|\s+; preds.*/g, "")),
    );

await withPage(async (page) => {
  const result = await linesOf(page, "optimized", "removed");
  const count = (await page.locator("#pass option").count()) - 1;
  assert.ok(count > 3);
  assert.match(await text(page, "#pass option"), /instcombine/);
  let previous = await linesOf(page, "ir", "removed");
  assert.notDeepEqual(previous, result);
  for (let pass = 1; pass <= count; ++pass) {
    await press(page, "]");
    assert.ok((await page.inputValue("#pass")).startsWith(`${pass}/${count} `));
    assert.deepEqual(await linesOf(page, "optimized", "added"), previous);
    const [added, removed] = await Promise.all([".added", ".removed"].map((kind) => page.locator(kind).count()));
    assert.equal(await text(page, "#pass-changes"), `+${added} −${removed}`);
    previous = await linesOf(page, "optimized", "removed");
  }
  assert.deepEqual(previous, result);

  await clickRow(page, "bytecode", "ladd");
  await page.click("#previous-pass");
  assert.ok((await page.inputValue("#pass")).startsWith(`${count - 1}/`));
  assert.match(await text(page, "#optimized .linked"), /add .*i64/);
  await page.selectOption("#pass", { index: 0 });
  assert.equal(await page.locator(".added, .removed").count(), 0);
});
