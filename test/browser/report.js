// On the report of Shipped.java, built from a jar whose name is markup. The second argument is the executable's size.
import assert from "node:assert/strict";
import { text, texts, withPage } from "./browser.js";

const UNITS = { KB: 2 ** 10, MB: 2 ** 20 };
const open = (page, hasText) => page.locator("summary:visible", { hasText }).first().click();

await withPage(async (page) => {
  assert.equal(await text(page, "h1"), "<img src=x onerror=f>");
  assert.equal(await page.locator("img, script").count(), 0);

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

  for (const row of [/^The program\d/, "(no package)", "HotLoop"]) await open(page, row);
  assert.match(await text(page, "li:visible"), /main\(\[Ljava\/lang\/String;\)V: optimised/);
});
