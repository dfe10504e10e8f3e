// On the page of a method with thousands of lines of IR: a pass that changes many still leaves the others unmarked.
import assert from "node:assert/strict";
import { text, withPage } from "./browser.js";

await withPage(async (page) => {
  let most = 0;
  for (let index = 1; index <= 3; ++index) {
    await page.selectOption("#pass", { index });
    const [added, removed] = (await text(page, "#pass-changes")).match(/\d+/g).map(Number);
    most = Math.max(most, added + removed);
    assert.ok((await page.locator("#optimized .row:not(.added, .removed)").count()) > 800);
  }
  assert.ok(most > 2500, `only ${most} lines changed`);
});
