import assert from "node:assert/strict";
import { test } from "node:test";
import { APP_MOUNTS, runTakeover, waitUntilLoaded } from "./support/app.mjs";
import { launchFirefox, replayInFirefox } from "./support/firefox.mjs";
import { selectOwnerAndImpostor } from "./support/typists.mjs";

test("in Firefox at 25 keys a page, the owner enrols and matches, and an impostor mismatches", async (t) => {
  const page = await (await launchFirefox(t, APP_MOUNTS))();
  await waitUntilLoaded(page);
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
  const keyCounts = await runTakeover(page, replayInFirefox, ...selectOwnerAndImpostor());
  assert.ok(
    keyCounts.enrolment <= 300 && keyCounts.match <= 150 && keyCounts.mismatch <= 100,
    JSON.stringify(keyCounts),
  );
});
