// On the page of Tally.java: a choice in any pane marks the others, by pointer and by keyboard.
import assert from "node:assert/strict";
import { clickRow, press, text, texts, withPage } from "./browser.js";

const linkedOffsets = async (page, pane) => [...new Set(await texts(page, `#${pane} .linked .margin`))];

async function fromSource(page) {
  await clickRow(page, "source", "total += value");
  assert.deepEqual(await texts(page, "#bytecode .linked .keyword"), ["lload_1", "iload", "i2l", "ladd", "lstore_1"]);
  assert.equal(await page.locator("#graph .linked").count(), 1);
  assert.match(await text(page, "#ir .linked"), /sext i32.*\n.*add i64/);
  assert.match(await text(page, "#optimized .linked"), /add .*i64/);
  assert.match(await text(page, "#asm .linked"), /add/);
}

async function fromCompiledCode(page) {
  await clickRow(page, "ir", "sext i32 %value");
  assert.deepEqual(await linkedOffsets(page, "source"), ["5"]);
  assert.match(await text(page, "#bytecode .linked"), /^\d+i2l +\[long, int\] *$/);
  assert.match(await text(page, "#detail"), /Turns an int into a long/);
  await clickRow(page, "bytecode", "arraylength");
  const offsets = await linkedOffsets(page, "bytecode");
  assert.match(await text(page, "#detail"), /null-check/);
  await clickRow(page, "source", "return total");
  await page
    .locator("#asm .row", { has: page.locator(".margin", { hasText: RegExp(`^${offsets}$`) }) })
    .first()
    .click();
  assert.deepEqual(await texts(page, "#bytecode .linked .keyword"), ["arraylength"]);
}

async function fromGraph(page) {
  assert.equal(await page.locator("#graph .block").count(), 4);
  assert.equal(await page.locator("#graph .edge").count(), 4);
  await page.locator("#graph .block", { hasText: "if_icmpge" }).click();
  assert.deepEqual(await texts(page, "#bytecode .linked .keyword"), ["iload", "iload", "if_icmpge"]);
  assert.equal((await text(page, "#detail")).match(/merged from/g).length, 2);
}

async function intoAnotherMethod(page) {
  await clickRow(page, "source", "amount / people");
  assert.equal(await page.inputValue("#method"), "Tally.share(II)I");
  assert.deepEqual(await texts(page, "#graph .exceptional text"), ["ArithmeticException"]);
}

async function byKeyboard(page) {
  await press(page, "2", "Home", "ArrowDown", "ArrowDown");
  assert.match(await text(page, "#detail"), /^2: idivDivides/);
  await press(page, "z");
  assert.equal(await page.locator(".pane:visible").count(), 1);
  await press(page, "z", "m", "ArrowDown", "Enter");
  assert.equal(await page.locator(".pane:visible").count(), 6);
  assert.match(await text(page, "#bytecode"), /println/);
}

async function appearance(page) {
  const style = (name) => page.evaluate((property) => getComputedStyle(document.body)[property], name);
  const light = await style("backgroundColor");
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await style("backgroundColor"), light);
  await press(page, "1", "t", "+");
  assert.equal(await style("backgroundColor"), light);
  assert.equal(await style("fontSize"), "16px");
}

await withPage(async (page) => {
  assert.equal(await page.inputValue("#method"), "Tally.sum([I)J");
  for (const check of [fromSource, fromCompiledCode, fromGraph, intoAnotherMethod, byKeyboard, appearance])
    await check(page);
});
