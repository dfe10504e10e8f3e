// Checks the file that the command line names against CycloneDX's own schema.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Validation } from "@cyclonedx/cyclonedx-library";

const text = readFileSync(process.argv[2], "utf8");
const validator = new Validation.JsonStrictValidator(JSON.parse(text).specVersion);
assert.equal(await validator.validate(text), null);
