// On the page of Links.java: machine code leads to the line that it came from, and names lead to their methods.
import assert from "node:assert/strict";
import { clickRow, openMethod, press, text, texts, withPage } from "./browser.js";

const follow = (page, pane, hasText) => page.locator(`#${pane} .opens`, { hasText }).last().click();

async function catchClause(page) {
  await clickRow(page, "source", "int parse(");
  assert.match(await openMethod(page), /^Links.parse/);
  await clickRow(page, "asm", "class java.lang.NumberFormatException");
  assert.match(await text(page, "#source .linked"), /catch \(NumberFormatException/);
  await clickRow(page, "source", "catch (NumberFormatException");
  assert.match(await text(page, "#asm .linked"), /cmpl.*NumberFormatException/);
}

async function barrier(page) {
  await clickRow(page, "source", "item = o");
  assert.match(await text(page, "#asm .linked"), /write barrier/);
  await clickRow(page, "source", "count = k + 1");
  assert.doesNotMatch(await text(page, "#asm .linked"), /write barrier/);
  await clickRow(page, "source", "sum += 100");
  assert.match(await text(page, "#asm .linked"), /idivl.*addl/s);
}

async function names(page) {
  await follow(page, "source", "->");
  assert.match(await openMethod(page), /^Links.lambda\$total/);
  await follow(page, "source", "parse");
  assert.match(await openMethod(page), /^Links.parse/);
  await follow(page, "source", "total");
  await follow(page, "bytecode", "parse");
  assert.match(await openMethod(page), /^Links.parse/);
  await follow(page, "source", "price");
  assert.deepEqual(await texts(page, "#methods [role=option]"), ["Links$Book.price()I"]);
  await press(page, "Enter");
  assert.equal(await openMethod(page), "Links$Book.price()I");
}

async function search(page) {
  await press(page, "m");
  await page.keyboard.type("VERAG links");
  assert.deepEqual(await texts(page, "#methods [role=option]"), ["Links.average([I)I"]);
  await press(page, "Escape");
  assert.ok(await page.locator("#methods").isHidden());
  assert.equal(await openMethod(page), "Links$Book.price()I");
  await press(page, "m");
  await page.keyboard.type("nothing");
  assert.match(await text(page, "#methods"), /No method/);
  await page.fill("#method", "tor");
  await page.locator("#methods [role=option]", { hasText: "store" }).click();
  assert.match(await openMethod(page), /^Links.store/);
}

await withPage(async (page) => {
  for (const check of [catchClause, barrier, names, search]) await check(page);
});
