// On the address of `jaot explore --serve Tally.java`: edits that file, and waits for the page to follow.
import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { clickRow, isInView, openMethod, press, text, texts, withPage } from "./browser.js";

const original = readFileSync("Tally.java", "utf8");

/** As many editors do it. */
async function save(page, source, selector) {
  writeFileSync("Tally.new", source);
  renameSync("Tally.new", "Tally.java");
  await page.waitForSelector(selector);
}

await withPage(
  async (page) => {
    await clickRow(page, "source", "amount / people");
    const edited = `// moved\n${original.replace("return amount /", "amount++;\nreturn amount /")}`;
    await save(page, edited, "#bytecode :text('iinc')");
    assert.equal(await openMethod(page), "Tally.share(II)I");
    assert.match(await text(page, "#source .linked"), /^14return amount \/ people;$/);

    await save(page, edited.replace("total += value", "total += <b>missing"), ".row.error");
    const rows = await texts(page, "#source .row");
    assert.match(rows.slice(rows.findIndex((row) => row.includes("<b>missing")) + 1).join("\n"), /^ +\^\nerror: /);
    assert.match(await text(page, "#bytecode"), /iinc/);
    await press(page, ..."+++++");
    assert.ok(await isInView(page.locator(".row.error").first()));

    await save(page, original, "#source .linked .margin:text-is('12')");
    assert.equal(await page.locator(".row.error").count(), 0);
    await page.selectOption("#compare", "other");
    await page.selectOption("#stage", "bytecode");
    assert.match(await text(page, ".half.removed"), /^−iinc/);
  },
  { address: process.argv[2] },
);
