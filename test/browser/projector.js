// On the page of Tally.java with --run, at 1280 by 720 with 24 px text.
import assert from "node:assert/strict";
import { clickRow, isInView, press, withPage } from "./browser.js";

const widthOf = async (page, selector) => (await page.locator(selector).boundingBox()).width;
const overflows = (locator) => locator.evaluate((node) => node.scrollWidth > node.clientWidth);

async function stackIsReadable(page) {
  for (let steps = Number(await page.getAttribute("#step", "max")); steps > 0; --steps) {
    const stack = page.locator(".frame:last-child .slots").first();
    assert.ok(await isInView(stack), await page.textContent("#step-name"));
    const [box, view] = await Promise.all([stack, page.locator("#frames")].map((each) => each.boundingBox()));
    assert.ok(box.x >= view.x && box.x + box.width <= view.x + view.width);
    await press(page, ".");
  }
}

async function passAndRemarksAreReadable(page) {
  await clickRow(page, "source", "for (int value");
  const remarks = await page.locator("#detail .remark").all();
  assert.ok(remarks.length > 2);
  for (const remark of remarks) assert.ok(await isInView(remark));
  const longest = await page.locator("#pass").evaluate((choice) => {
    const pen = Object.assign(document.createElement("canvas").getContext("2d"), {
      font: getComputedStyle(choice).font,
    });
    return Math.max(...[...choice.options].map((option) => pen.measureText(option.text).width));
  });
  assert.ok(await isInView(page.locator("#pass")));
  assert.ok((await widthOf(page, "#pass")) > longest + 24);
}

async function panesResize(page) {
  const before = await widthOf(page, "#source");
  const { x, y } = await page.locator("#source + [role=separator]").boundingBox();
  await page.mouse.move(x + 2, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 152, y + 20);
  await page.mouse.up();
  assert.ok(Math.abs((await widthOf(page, "#source")) - before - 150) < 10);
}

async function runFillsTheWindow(page) {
  assert.ok(!(await overflows(page.locator("#output"))));
  assert.match(await page.textContent("#output"), /x{300}/);
  await page.click("#player .zoom");
  assert.equal(await page.locator(".pane:visible").count(), 0);
  const { width, height } = await page.locator("#player").boundingBox();
  assert.ok(width === 1280 && height > 640);
  await press(page, "z");
  assert.equal(await page.locator(".pane:visible").count(), 6);
}

await withPage(
  async (page) => {
    await press(page, ..."+++++");
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).fontSize), "24px");
    for (const check of [stackIsReadable, passAndRemarksAreReadable, panesResize, runFillsTheWindow]) await check(page);
  },
  { viewport: { width: 1280, height: 720 } },
);
