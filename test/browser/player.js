// On the page of Tally.java with --run: the recording plays both ways, and the panes follow it.
import assert from "node:assert/strict";
import { press, text, texts, withPage } from "./browser.js";

const slots = (page, row) => texts(page, `.frame:last-child .slots:nth-child(${row}) .content`);

async function stepTo(page, instruction, key = ".") {
  for (let steps = 0; steps < 100; ++steps) {
    await press(page, key);
    if ((await text(page, ".frame:last-child .pc")).includes(instruction)) return;
  }
  assert.fail(`the run never came to ${instruction}`);
}

await withPage(async (page) => {
  const start = await text(page, "#player");
  assert.match(await page.inputValue("#method"), /^Tally.main/);

  await stepTo(page, "ladd");
  const firstAddition = await text(page, "#player");
  assert.deepEqual(await texts(page, ".frame .name:first-child"), [
    "Tally.main([Ljava/lang/String;)V",
    "Tally.sum([I)J",
  ]);
  assert.match(await text(page, ".frame:first-child .pc"), /invokestatic/);
  assert.deepEqual(await slots(page, 3), ["0L", "3L"]);
  assert.match(await text(page, ".frame:last-child .wide .caption"), /^1,2 total/m);
  assert.deepEqual(await texts(page, "#bytecode .linked .keyword"), ["ladd"]);
  assert.match(await text(page, "#source .linked"), /total \+= value/);
  await stepTo(page, "ladd");
  assert.deepEqual(await slots(page, 3), ["3L", "4L"]);

  await stepTo(page, "idiv");
  assert.match(await text(page, "#events"), /throw.*ArithmeticException.*handler/s);
  assert.equal(await text(page, "#output"), "7\n");
  await stepTo(page, "ladd", ",");
  await stepTo(page, "ladd", ",");
  assert.equal(await text(page, "#player"), firstAddition);

  await page.locator("#step").press("End");
  assert.equal(await text(page, "#frames"), "The program ended with status 0.");
  assert.equal(await text(page, "#output"), "7\n0\n");

  await page.locator("#step").press("Home");
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("step").valueAsNumber >= 2);
  await press(page, "r");
  await page.waitForSelector("#play-backwards[aria-pressed=false]");
  assert.equal(await text(page, "#player"), start);
});
