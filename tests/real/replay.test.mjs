// The first page, with real typists replayed at their exact timings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../browser/support/browser.mjs";
import { exportProfile, type, verdict } from "../browser/support/site.mjs";
import { readFirstTypists } from "./support/klicke.mjs";

const { open } = useBrowser();
const OWNER_COUNT = 6;

/** Types 25 keys at a time until the verdict is `state`, and says whether it ever was. */
async function typeUntilVerdict(page, state, strokes) {
  for (let index = 0; index < strokes.length; index += 25) {
    await type(page, strokes.slice(index, index + 25));
    if ((await verdict(page)) === state) return true;
  }
  return false;
}

// The typists are the first by name and not picked, so a few may be hard to tell: most must pass, and not all.
test("after enrolment and a reload KLiCKe's typists reach match, and the next typist mismatch", async (t) => {
  const typists = readFirstTypists(OWNER_COUNT + 1);
  let [matched, noticed] = [0, 0];
  for (const [index, owner] of typists.slice(0, OWNER_COUNT).entries()) {
    const page = await open(t);
    await page.waitForSelector("#verdict[data-state]");
    await typeUntilVerdict(page, "undecided", owner.slice(0, 700));
    await exportProfile(page);
    await page.reload();
    await page.waitForSelector("#verdict[data-state]");
    matched += await typeUntilVerdict(page, "match", owner.slice(700, 1200));
    noticed += await typeUntilVerdict(page, "mismatch", typists[index + 1].slice(700, 1000));
    await page.close();
  }
  t.diagnostic(`of ${OWNER_COUNT} owners, ${matched} matched, and ${noticed} takeovers were noticed`);
  assert.ok(matched >= OWNER_COUNT - 2 && noticed >= OWNER_COUNT - 1);
});
