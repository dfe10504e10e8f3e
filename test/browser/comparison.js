// On the page of Tally.java, compared with a version that subtracts, or with the pipeline that the second argument names.
import assert from "node:assert/strict";
import { press, text, texts, withPage } from "./browser.js";

async function versions(page) {
  await page.selectOption("#stage", "source");
  assert.deepEqual(await texts(page, ".half.removed"), ["−  total -= value;"]);
  assert.deepEqual(await texts(page, ".half.added"), ["+  total += value;"]);
  await page.selectOption("#stage", "bytecode");
  assert.deepEqual(await texts(page, ".half:is(.added, .removed)"), ["−lsub", "+ladd"]);
  await page.locator(".half.added").click();
  assert.match(await text(page, "#detail"), /ladd/);
  await press(page, "m");
  await page.keyboard.type("share\n");
  assert.equal(await text(page, "#comparison-note"), "no difference");
}

async function pipelines(page) {
  assert.equal(await text(page, "#left-name"), `--passes ${process.argv[3]}`);
  assert.match(await text(page, ".half.added"), /<2 x i64>/);
  assert.doesNotMatch(await text(page, ".half.removed"), /<2 x i64>/);
  await page.selectOption("#stage", "ir");
  assert.equal(await text(page, "#comparison-note"), "no difference");
}

async function tiers(page) {
  await page.selectOption("#compare", "baseline");
  assert.match(await text(page, "#comparison .leader"), /iload/);
  for (const kind of ["added", "removed"]) assert.match(await text(page, `.half.${kind}`), /\bj[a-z]+ /);
  await page.reload();
  assert.match(await text(page, "#left-name"), /^baseline code/);
  await page.selectOption("#compare", "");
  assert.equal(await page.locator(".pane:visible").count(), 6);
}

await withPage(async (page) => {
  await page.selectOption("#compare", "other");
  await (process.argv[3] ? pipelines : versions)(page);
  await tiers(page);
});
