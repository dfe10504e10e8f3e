// The source pane of the page has the text that the second argument gives.
import assert from "node:assert/strict";
import { text, withPage } from "./browser.js";

await withPage(async (page) => {
  assert.ok((await text(page, "#source .linked")).includes(process.argv[3]));
});
