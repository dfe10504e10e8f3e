// Every opcode has an explanation of its own.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { explain } from "../../explorer/opcodes.js";

const table = readFileSync(new URL("../../frontend/bytecode/Opcodes.def", import.meta.url), "utf8");
const mnemonics = [...table.matchAll(/^OPCODE\(\w+, \w+, "(\w+)"/gm)].map((match) => match[1]);
assert.equal(mnemonics.length, 202);
for (const mnemonic of mnemonics) assert.doesNotMatch(explain(mnemonic), /undefined/, mnemonic);
const sameAsAnother = mnemonics.filter((each, index) => mnemonics.slice(0, index).map(explain).includes(explain(each)));
assert.deepEqual(sameAsAnother, ["ldc_w", "goto_w", "jsr_w"]);
