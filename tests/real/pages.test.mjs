// A multi-page app, with real typists replayed at 25 keys a page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { APP_MOUNTS, runTakeover } from "../browser/support/app.mjs";
import { useBrowser } from "../browser/support/browser.mjs";
import { launchFirefox, replayInFirefox } from "../browser/support/firefox.mjs";
import { replay } from "../browser/support/typists.mjs";
import { readFirstTypists } from "./support/klicke.mjs";

const OWNER_COUNT = 5;
const { open } = useBrowser(APP_MOUNTS);
const typists = readFirstTypists(OWNER_COUNT + 1);

/** The typists are not selected, so one may be hard to recognise: all must enrol, and all but one pass each later step. */
async function assertMainJob(t, openPage, replayStrokes) {
  const results = [];
  for (let index = 0; index < OWNER_COUNT; index++) {
    const page = await openPage();
    results.push(await runTakeover(page, replayStrokes, typists[index], typists[index + 1]));
    await page.close();
  }
  const getKeyCounts = (step) => results.map((result) => result[step]);
  for (const [step, minCount] of Object.entries({
    enrolment: OWNER_COUNT,
    match: OWNER_COUNT - 1,
    mismatch: OWNER_COUNT - 1,
  })) {
    t.diagnostic(`keys until ${step}: ${getKeyCounts(step)}`);
    assert.ok(getKeyCounts(step).filter(Number.isFinite).length >= minCount, step);
  }
}

test("in Chromium, KLiCKe's typists enrol, match and are taken over at 25 keys a page", (t) =>
  assertMainJob(t, () => open(t), replay));

test("in Firefox, KLiCKe's typists enrol, match and are taken over at 25 keys a page", async (t) =>
  assertMainJob(t, await launchFirefox(t, APP_MOUNTS), replayInFirefox));
