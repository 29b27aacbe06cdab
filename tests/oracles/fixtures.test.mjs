// The Rust tests compare with stored answers from scikit-learn and SciPy. This checks that those still give them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

// Processors round sums differently, so numbers agree closely and not to the bit.
function assertClose(actual, stored, path) {
  if (typeof stored === "number" && typeof actual === "number") {
    assert.ok(Math.abs(actual - stored) <= 1e-9 * Math.max(1, Math.abs(stored)), `${path}: ${actual} is not ${stored}`);
  } else if (stored && typeof stored === "object") {
    assert.deepEqual(Object.keys(actual), Object.keys(stored), path);
    for (const key of Object.keys(stored)) assertClose(actual[key], stored[key], `${path}.${key}`);
  } else {
    assert.equal(actual, stored, path);
  }
}

const cwd = import.meta.dirname;
for (const fixture of readdirSync(cwd).filter((name) => name.endsWith(".json"))) {
  const script = fixture.replace(/json$/, "py");
  test(`${fixture} holds what ${script} prints`, () => {
    const printed = execFileSync("python", [script], { cwd, maxBuffer: Infinity });
    assertClose(JSON.parse(printed), JSON.parse(readFileSync(join(cwd, fixture))), fixture);
  });
}
