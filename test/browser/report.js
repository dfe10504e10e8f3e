// On the report of Shipped.java, built from a jar whose name is markup. The second argument is the executable's size,
// and the third what the build printed.
import assert from "node:assert/strict";
import { text, texts, withPage } from "./browser.js";

const UNITS = { KB: 2 ** 10, MB: 2 ** 20 };
const open = (page, hasText) => page.locator("summary:visible", { hasText }).first().click();

await withPage(async (page) => {
  assert.equal(await text(page, "h1"), "<img src=x onerror=f>");
  assert.equal(await page.locator("img").count(), 0);

  const sizes = (await texts(page, "#space > details > summary .figure")).map((figure) => figure.split(" "));
  const total = sizes.reduce((sum, [count, unit]) => sum + count * UNITS[unit], 0);
  assert.ok(Math.abs(total / process.argv[3] - 1) < 0.01, `the parts add up to ${total}`);
  await open(page, "The JDK");
  assert.ok(await page.locator("#space .label", { hasText: /^modules$/ }).isVisible());

  assert.match(await text(page, "#time"), /compiling methods/);
  for (const chart of ["#space", "#time", "#methods"]) {
    const widths = await page
      .locator(`${chart} rect:visible`)
      .evaluateAll((bars) => bars.map((bar) => bar.getBBox().width));
    assert.ok(Math.max(...widths) > 100, `${chart} has no bar`);
  }

  await open(page, "The saved VM");
  await open(page, "classes and methods");
  assert.ok(await page.locator("#space .label", { hasText: /^names and descriptors$/ }).isVisible());

  const [summary, compiled, optimised] = process.argv[4].match(/\d+ classes, compiled (\d+) methods \((\d+) optimised/);
  assert.ok((await text(page, "#counts")).includes(summary));
  const groups = page.locator("#methods > details > summary").filter({ hasNotText: "beforehand" });
  const counts = (await groups.locator(".figure").allTextContents()).map((figure) => figure.match(/\d+/g).map(Number));
  const sumOf = (tier) => counts.reduce((sum, row) => sum + row[tier], 0);
  assert.deepEqual([sumOf(0) + sumOf(1), sumOf(0)], [Number(compiled), Number(optimised)]);

  for (const row of [/^The program\d/, "(no package)", "HotLoop"]) await open(page, row);
  assert.match(await text(page, "li:visible"), /main\(\[Ljava\/lang\/String;\)V: optimised, \d+ bytes; it is expected/);
  await page.fill("#search", "hashmap.PUTVAL util.hash");
  assert.match(await text(page, "#matches"), /^java.util.HashMap.putVal\(.*: optimised, \d+ bytes; \w+/);
  assert.equal(await text(page, "#found"), "1 found");
});
