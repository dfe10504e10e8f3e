// On the page of a method with 5001 blocks, too large to compile, whose source is not at hand.
import assert from "node:assert/strict";
import { press, text, withPage } from "./browser.js";

await withPage(async (page) => {
  assert.match(await text(page, "#graph-note"), /100 of 5001 blocks/);
  assert.match(await text(page, "#asm"), /too large/);
  assert.match(await text(page, "#source-name"), /not found/);
  await press(page, "1", "End");
  assert.equal(await text(page, "#source .linked .margin"), "2502");
  assert.match(await text(page, "#graph .linked"), /iconst_m1/);
});
