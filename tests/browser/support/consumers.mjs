// The projects in tests/consumers, installed outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { root } from "../../../scripts/static-server.mjs";
import { ENROLMENT_KEYS } from "./host.mjs";
import { replay } from "./typists.mjs";

/** Runs a program in `cwd`, and returns what it prints. */
export const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });

/** A directory that is removed when the test or the test file ends. */
export function createTemporaryDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "keyprint-")));
  after(() => rmSync(directory, { recursive: true, force: true, maxRetries: 10 }));
  return directory;
}

/** Copies the projects to `directory`, and runs `npm install` there with these arguments. */
export function install(directory, ...args) {
  cpSync(join(root, "tests/consumers"), directory, { recursive: true });
  run(directory, "npm", "install", "--no-audit", "--no-fund", ...args);
}

/** Enrols, reloads, and checks that the owner matches and an impostor mismatches. The state shows in an `output`. */
export async function assertMainJob(page, [owner, impostor]) {
  const waitForState = (state) => page.locator("output", { hasText: new RegExp(`^${state}$`) }).waitFor();
  await waitForState("enrolling");
  await page.focus("textarea");
  await replay(page, owner.slice(0, ENROLMENT_KEYS + 20));
  await waitForState("undecided");
  await page.reload();
  await waitForState("undecided");
  await page.focus("textarea");
  await replay(page, owner.slice(300, 450));
  await waitForState("match");
  await replay(page, impostor.slice(0, 120));
  await waitForState("mismatch");
  assert.notEqual(await page.inputValue("textarea"), "");
}
