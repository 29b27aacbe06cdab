// The session across pages, tabs, time and the host's calls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { APP_MOUNTS, goToNextPage, runTakeover, waitUntilLoaded } from "./support/app.mjs";
import { useBrowser } from "./support/browser.mjs";
import * as host from "./support/host.mjs";
import { replay, selectOwnerAndImpostor } from "./support/typists.mjs";

const open = host.useHost();
const { open: openApp } = useBrowser(APP_MOUNTS);
const [owner, impostor] = selectOwnerAndImpostor();
const HOUR_MS = 3_600_000;

async function openMatched(t, options) {
  const page = await open(t, options);
  await host.enrol(page, owner);
  await host.feed(page, owner.slice(250, 400));
  assert.equal(await host.getState(page), "match");
  return page;
}

async function openMismatched(t, options) {
  const page = await openMatched(t, options);
  await host.feed(page, impostor.slice(0, 120));
  assert.equal(await host.getState(page), "mismatch");
  return page;
}

/** Lets a test shift the wall clock alone, as sleep or the system's settings do. The shift survives a reload. */
const shiftableClock = {
  beforeLoad: (page) =>
    page.addInitScript(() => {
      const { now } = Date;
      Date.now = () => now() + Number(sessionStorage.clockShift ?? 0);
    }),
};
const shiftClock = (page, shift) => page.evaluate((shift) => sessionStorage.setItem("clockShift", shift), shift);

test("at 25 keys a page the owner enrols and matches, and an impostor mismatches and is never learned", async (t) => {
  const page = await openApp(t);
  const keyCounts = await runTakeover(page, replay, owner, impostor);
  assert.ok(
    keyCounts.enrolment <= 275 && keyCounts.match <= 150 && keyCounts.mismatch <= 100,
    JSON.stringify(keyCounts),
  );
  const profile = await host.exportProfile(page);
  await replay(page, impostor.slice(700, 1100));
  assert.deepEqual([await host.getState(page), await host.exportProfile(page)], ["mismatch", profile]);
});

test("the quick start asks for a second factor once in a takeover, and again on a page that loads during it", async (t) => {
  const page = await openApp(t);
  await waitUntilLoaded(page);
  await replay(page, owner.slice(0, 400));
  await replay(page, impostor.slice(0, 400));
  assert.equal(await page.evaluate(() => promptCount), 1);
  await goToNextPage(page);
  assert.equal(await page.evaluate(() => promptCount), 1);
});

test("statechange fires once for each change of state, also within one call of feed", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    globalThis.states = [];
    keyprint.addEventListener("statechange", ({ detail }) => states.push(detail.state));
    return keyprint.enrol();
  });
  await host.feed(page, owner.slice(0, 330));
  assert.deepEqual(await page.evaluate(() => states), ["enrolling", "undecided", "match"]);
});

test("a match and its evidence continue after a reload and in a new tab", async (t) => {
  const page = await openMatched(t);
  for (const nextPage of [await host.reload(page), await host.openTab(page)]) {
    const { state, keys, confidence } = await host.getAssessment(nextPage);
    assert.deepEqual([state, keys, confidence > 0.8], ["match", 0, true]);
  }
});

test("a mismatch outlasts a reload, a new tab, time, enrol, endSession and a cleared localStorage", async (t) => {
  const page = await openMismatched(t, shiftableClock);
  await shiftClock(page, 1000 * HOUR_MS);
  await page.evaluate(() => Promise.all([keyprint.endSession(), keyprint.enrol(), keyprint.export()]));
  assert.equal(await host.getState(await host.reload(page)), "mismatch");
  const tab = await host.openTab(page);
  await page.close();
  assert.equal(await host.getState(tab), "mismatch");
  await tab.evaluate(() => [keyprint.dispose(), localStorage.clear()]);
  assert.equal(await host.getState(await host.reload(tab)), "mismatch");
});

test("a takeover in one tab reaches another, and so does a second factor", async (t) => {
  const first = await openMatched(t);
  const second = await host.openTab(first);
  await host.feed(first, impostor.slice(0, 120));
  await second.waitForFunction(() => assessments.at(-1)?.state === "mismatch");
  await second.evaluate(() => keyprint.vouch());
  await first.waitForFunction(() => assessments.at(-1)?.state === "undecided");
});

test("enrol, vouch and addKeyboard each survive an immediate redirect", async (t) => {
  const cases = [
    [await open(t), "enrol", "enrolling"],
    [await openMismatched(t), "vouch", "undecided"],
    [await openMismatched(t), "addKeyboard", "enrolling"],
  ];
  for (const [page, method, expectedState] of cases) {
    const navigation = page.waitForNavigation();
    await page.evaluate((method) => void [keyprint[method](), location.assign("?next")], method);
    await navigation;
    assert.equal(await host.getState(await host.loadSdk(page)), expectedState, method);
  }
});

test("a sample whose transaction a navigation cut short is not lost", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await keyprint.enrol();
    // This request never gets an answer.
    IDBFactory.prototype.open = () => ({});
  });
  await replay(page, owner.slice(0, 250));
  assert.equal(await host.getState(await host.reload(page)), "undecided");
  assert.ok(await host.readStoredProfile(page));
});

test("addKeyboard admits another pattern, unless it is cancelled or expires", async (t) => {
  const interruptions = [
    [() => {}, "match"],
    [(page) => page.evaluate(() => keyprint.cancelEnrolment()), "mismatch"],
    [(page) => page.evaluate(() => keyprint.endSession()), "mismatch"],
    [(page) => shiftClock(page, 90_000), "mismatch"],
  ];
  for (const [interrupt, expectedState] of interruptions) {
    const page = await openMismatched(t, shiftableClock);
    await page.evaluate(() => keyprint.addKeyboard());
    await host.feed(page, impostor.slice(200, 220));
    await interrupt(page);
    await host.feed(page, impostor.slice(220, 700));
    assert.equal(await host.getState(page), expectedState);
  }
});

test("endSession drops a match, and the permission to enrol", async (t) => {
  const [matched, enrolling] = [await openMatched(t), await open(t)];
  await enrolling.evaluate(() => keyprint.enrol());
  for (const page of [matched, enrolling]) await page.evaluate(() => keyprint.endSession());
  assert.equal(await host.getState(await host.reload(matched)), "undecided");
  assert.equal(await host.getState(await host.reload(enrolling)), "unenrolled");
});

test("a match expires when the wall clock jumps forward or back, on the page or between pages", async (t) => {
  for (const shift of [60_000, -HOUR_MS]) {
    const page = await openMatched(t, shiftableClock);
    await shiftClock(page, shift);
    for (const { state, reasons } of [
      await host.getAssessment(page),
      await host.getAssessment(await host.reload(page)),
    ]) {
      assert.deepEqual([state, reasons], ["undecided", ["idle"]]);
    }
  }
});

test("the host is told within a minute that a match has expired", async (t) => {
  const page = await openMatched(t, { beforeLoad: (page) => page.clock.install() });
  await page.clock.runFor(60_000);
  const { state, reasons } = await page.evaluate(() => assessments.at(-1));
  assert.deepEqual([state, reasons], ["undecided", ["idle"]]);
});

test("a large paste withdraws a match, and a short one does not", async (t) => {
  const page = await openMatched(t);
  for (const [length, expectedState] of [
    [30, "match"],
    [1120, "undecided"],
  ]) {
    await page.fill("#outside", "x".repeat(length));
    for (const key of ["ControlOrMeta+a", "ControlOrMeta+c"]) await page.press("#outside", key);
    await page.press("textarea", "ControlOrMeta+v");
    assert.equal(await host.getState(page), expectedState);
  }
  await replay(page, owner.slice(400, 414));
  const { state, reasons } = await host.getAssessment(page);
  assert.deepEqual([state, reasons[0]], ["undecided", "pasted-text"]);
});

test("a page with a stricter false-match rate does not inherit a match", async (t) => {
  assert.equal(await host.getState(await host.reload(await openMatched(t), { falseMatchRate: 0.0001 })), "undecided");
});

test("forget, and persist: false, leave no session in storage", async (t) => {
  const [forgotten, inMemory] = [await openMismatched(t), await openMismatched(t, { persist: false })];
  await forgotten.evaluate(() => keyprint.forget());
  for (const page of [forgotten, inMemory]) {
    await page.reload();
    assert.equal(await page.evaluate(() => localStorage.length), 0);
  }
});

test("with localStorage full the session goes on in memory, and says so", async (t) => {
  const page = await openMatched(t);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await host.feed(page, impostor.slice(0, 120));
  const { state, reasons } = await host.getAssessment(page);
  assert.deepEqual([state, reasons], ["mismatch", ["storage-unavailable"]]);
  await host.exportProfile(page);
  assert.equal(await host.getState(await host.reload(page)), "mismatch");
});
