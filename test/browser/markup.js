// On the page of Markup.java with --run: names and strings are shown as they are, and make no elements.
import assert from "node:assert/strict";
import { clickRow, press, text, withPage } from "./browser.js";

const STRING = "</script><img src=x>";
const FIELD = "<img src=x onerror=f>";
const LOCAL = "<svg onload=f()><!-- ";
const METHOD = "\" onclick='f()' &lt &#";

async function assertShows(page, selector, ...expected) {
  const shown = await text(page, selector);
  for (const each of expected) assert.ok(shown.includes(each), `${selector} lacks ${each}:\n${shown}`);
  assert.equal(await page.locator("img, [onload], [onclick], [onerror]").count(), 0);
}

await withPage(async (page) => {
  await assertShows(page, "#source", "// </script><img src=x onerror=", "&amp; {{script}} <!--data--> $& $1");
  await press(page, "m");
  await assertShows(page, "#methods", METHOD);
  await press(page, "Escape");
  await assertShows(page, "#bytecode", STRING, METHOD);
  await press(page, ".", ".", ".");
  await assertShows(page, "#frames", STRING, METHOD, LOCAL);
  await assertShows(page, "#graph", "<svg onload");
  await clickRow(page, "bytecode", "putstatic");
  await assertShows(page, "#detail", FIELD, LOCAL);
  assert.ok((await page.title()).includes(METHOD));
  await page.locator("#step").press("End");
  await assertShows(page, "#output", STRING);
});
