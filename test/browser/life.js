// On the page of the seventh lesson with --run: it shows what that lesson says.
import assert from "node:assert/strict";
import { clickRow, text, texts, withPage } from "./browser.js";

const events = async (page) => (await texts(page, "#life .event")).map((event) => event.replace(/^\d+\.|, .*/g, ""));

await withPage(async (page) => {
  await clickRow(page, "source", "int measure(");
  assert.deepEqual(
    (await events(page)).filter((event) => !event.startsWith("Inlined")),
    [
      "Interpreted",
      "Baseline code",
      "Optimised code",
      "Optimised code withdrawn",
      "Optimised code",
      "Back to the interpreter",
      "Optimised code",
    ],
  );
  const life = await text(page, "#life");
  assert.match(life, /area called [\d,]+ times, on Speculation\$Square/);
  assert.match(life, /assumes in every loaded class the call selects Speculation\$Square.area/);
  assert.match(life, /inlines Speculation\$Square.area\(\)I: it is no larger than its call/);
  assert.match(life, /because .*Speculation\$Circle/);
  assert.match(life, /guesses the receiver's class is always Speculation\$Square/);
  await clickRow(page, "life", "assumes");
  assert.match(await text(page, "#source .linked"), /shape.area\(\)/);

  await clickRow(page, "source", "int charge(");
  assert.match(await text(page, "#life"), /went on 0.*guesses this is never reached/s);
  assert.ok((await events(page)).includes("Back to the interpreter"));
  await clickRow(page, "source", "void main(");
  assert.match(await text(page, "#life"), /never compiled/);
});
