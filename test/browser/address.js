// On the page of Tally.java with --run: a link, a reload and Back all return to the same place.
import assert from "node:assert/strict";
import { clickRow, isInView, openMethod, press, text, withPage } from "./browser.js";

async function placeOf(page) {
  const panes = await page.locator(".pane:visible").evaluateAll((nodes) => nodes.map((node) => node.id));
  const shown = await Promise.all(["#bytecode .linked", "#step-name", "#frames"].map((part) => text(page, part)));
  return [await openMethod(page), await page.inputValue("#pass"), panes, ...shown];
}

async function remarkLeadsToItsPass(page) {
  await clickRow(page, "source", "for (int value");
  const link = page.locator("#detail .remark .opens").last();
  const pass = await link.textContent();
  await link.click();
  assert.match(await page.inputValue("#pass"), RegExp(` ${pass}$`));
  assert.ok(await page.locator("#optimized .linked:is(.added, .removed)").count());
}

async function selectionStaysInView(page) {
  await clickRow(page, "bytecode", "ladd");
  for (let passes = await page.locator("#pass option").count(); passes > 0; --passes) {
    await press(page, "]");
    const rows = await page.locator("#optimized .linked").all();
    assert.ok((await Promise.all(rows.map(isInView))).includes(true), await page.inputValue("#pass"));
  }
}

await withPage(async (page) => {
  const start = await placeOf(page);
  await press(page, ".", ".", ".");
  await clickRow(page, "source", "total += value");
  await page.selectOption("#pass", { index: 2 });
  await page.getByRole("button", { name: "Panes" }).click();
  await page.getByLabel("Control flow", { exact: true }).first().uncheck();
  const place = await placeOf(page);
  assert.equal(place[2].length, 5);
  const link = page.url();

  await page.reload();
  assert.deepEqual(await placeOf(page), place);
  await clickRow(page, "source", "amount / people");
  await page.goBack();
  assert.deepEqual(await placeOf(page), place);
  await page.goto("about:blank");
  await page.goto(link);
  assert.deepEqual(await placeOf(page), place);
  await page.goto(link.replace(/#.*/, "#method=gone&line=x&pass=-4&step=NaN&sizes=a:b&stage=constructor&zoom=help"));
  assert.deepEqual((await placeOf(page)).slice(2, 3), start.slice(2, 3));

  await remarkLeadsToItsPass(page);
  await selectionStaysInView(page);
});
