// The main path through the page of Tally.java with --run, in the Firefox that FIREFOX names, or else Debian's.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";

const browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" });
try {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  const text = (selector) => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent).join("\n"));
  const value = (selector) => page.$eval(selector, (node) => node.value);
  await page.setViewport({ width: 1400, height: 900 });
  await page.goto(pathToFileURL(process.argv[2]).href);

  await page.keyboard.type("...");
  assert.match(await text(".frame .pc"), /iconst_0/);
  await page.keyboard.type("msum\n");
  assert.equal(await value("#method"), "Tally.sum([I)J");
  await page.click("#source-4 .margin");
  assert.match(await text("#bytecode .linked"), /ladd/);
  assert.match(await text("#asm .linked"), /add/);
  await page.keyboard.type("]");
  assert.ok((await page.$$("#optimized .removed")).length);

  await page.reload();
  assert.match(await text("#source .linked"), /total \+= value/);
  assert.match(await value("#pass"), /^1\//);
  await page.select("#compare", "baseline");
  assert.ok((await page.$eval("#comparison .body", (node) => node.clientHeight)) > 400);
  assert.deepEqual(faults, []);
} finally {
  await browser.close();
}
