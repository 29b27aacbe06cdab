// What browsers do to storage, in a real one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import * as host from "./support/host.mjs";
import { selectOwnerAndImpostor } from "./support/typists.mjs";

const open = host.useHost();
const [owner, impostor] = selectOwnerAndImpostor();

const withInitScript = (script) => ({ beforeLoad: (page) => page.addInitScript(script) });
const waitForState = (page, state) =>
  page.waitForFunction((value) => keyprint.assessment().state === value, state, { polling: 20 });
const getReasons = async (page) => (await host.getAssessment(page)).reasons;

test("enrolment asks for persistent storage, and a cleared profile is unenrolled", async (t) => {
  const page = await open(
    t,
    withInitScript(() => {
      navigator.storage.persist = async () => (globalThis.asked = true);
    }),
  );
  await host.enrol(page, owner);
  assert.ok(await page.evaluate(() => asked));
  await page.evaluate(() => requestFromStore((store) => store.clear()));
  await host.feed(await host.reload(page), owner.slice(250, 450));
  assert.equal(await host.getState(page), "unenrolled");
  assert.ok(!(await host.getReportedStates(page)).includes("match"));
});

test("an import into empty storage asks for persistent storage", async (t) => {
  const profile = await host.enrol(await open(t), owner);
  const page = await open(t);
  await page.evaluate(() => {
    navigator.storage.persist = async () => (globalThis.asked = true);
  });
  await host.importProfileBytes(page, profile);
  assert.ok(await page.evaluate(() => asked));
});

test("a page that returns from the back-forward cache reads storage again", async (t) => {
  const page = await open(t);
  await host.enrol(page, owner);
  await host.feed(page, owner.slice(250, 400));
  await host.exportProfile(page);
  // A deletion that bypasses the SDK sends no message, as if the browser had dropped it.
  await page.evaluate(() => requestFromStore((store) => store.clear()));
  await page.evaluate(() => dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true })));
  await page.waitForFunction(() => assessments.at(-1).state === "unenrolled");
  assert.equal(await host.readStoredProfile(page), undefined);
});

test("a half-finished enrolment goes on after a reload", async (t) => {
  const page = await open(t);
  await host.enrol(page, owner.slice(0, 100));
  await (await host.reload(page)).evaluate(() => keyprint.enrol());
  assert.equal((await host.getAssessment(page)).progress, 0.4);
});

test("with storage blocked it works in memory and says so", async (t) => {
  const page = await open(
    t,
    withInitScript(() => {
      IDBFactory.prototype.open = () => {
        throw new DOMException("blocked", "SecurityError");
      };
    }),
  );
  await host.enrol(page, owner);
  await host.feed(page, owner.slice(250, 400));
  assert.equal(await host.getState(page), "match");
  assert.deepEqual(await getReasons(page), ["storage-unavailable"]);
  assert.equal((await page.evaluate(() => captureError(() => keyprint.forget()))).code, "storage-unavailable");
  assert.equal(await host.getState(page), "unenrolled");
});

test("with storage full the stored profile stays whole, and catches up once there is room", async (t) => {
  const page = await open(t);
  const before = await host.enrol(page, owner);
  await page.evaluate(() => {
    // A write over the quota is accepted, and its transaction then aborts.
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...args) {
      const request = put.apply(this, args);
      if (!globalThis.room) this.transaction.abort();
      return request;
    };
  });
  await page.evaluate(() => keyprint.vouch());
  await host.feed(page, owner.slice(250, 600));
  const learned = await host.exportProfile(page);
  assert.notDeepEqual(learned, before);
  assert.deepEqual(await getReasons(page), ["storage-unavailable"]);
  assert.deepEqual(await host.readStoredProfile(page), before);

  await page.evaluate(() => Object.assign(globalThis, { room: true }).room);
  await page.waitForFunction(() => !keyprint.assessment().reasons.includes("storage-unavailable"));
  assert.deepEqual(await host.readStoredProfile(page), learned);
});

test("a connection that the system closed is opened again", async (t) => {
  const page = await open(
    t,
    withInitScript(() => {
      const { transaction } = IDBDatabase.prototype;
      globalThis.connections = [];
      IDBDatabase.prototype.transaction = function (...args) {
        connections.push(this);
        return transaction.apply(this, args);
      };
    }),
  );
  await page.evaluate(() => connections.map((connection) => connection.close()));
  const profile = await host.enrol(page, owner);
  assert.deepEqual(await host.readStoredProfile(page), profile);
});

test("two tabs that learn at once lose nothing", async (t) => {
  const first = await open(t);
  await first.evaluate(() => keyprint.enrol());
  const second = await host.openTab(first);
  await second.evaluate(() => keyprint.enrol());
  await Promise.all([host.feed(first, owner.slice(0, 100)), host.feed(second, owner.slice(100, 200))]);
  await Promise.all([first, second].map(host.exportProfile));
  assert.deepEqual(await host.exportProfile(first), await host.exportProfile(second));
  await (await host.reload(first)).evaluate(() => keyprint.enrol());
  assert.equal((await host.getAssessment(first)).progress, 0.8);
});

test("a profile forgotten in one tab is at once forgotten in another", async (t) => {
  const first = await open(t);
  await first.evaluate(() => keyprint.enrol());
  const second = await host.openTab(first);
  await second.evaluate(() => keyprint.forget());
  await waitForState(first, "unenrolled");

  await host.enrol(first, owner);
  await waitForState(second, "undecided");
  await first.evaluate(() => keyprint.forget());
  await waitForState(second, "unenrolled");
  assert.equal(await first.evaluate(() => requestFromStore((store) => store.count())), 0);
});

test("a tab that missed the message restores no forgotten profile, and alters no new one", async (t) => {
  const staleTab = await open(t, withInitScript("delete globalThis.BroadcastChannel"));
  await host.enrol(staleTab, owner);
  const other = await host.openTab(staleTab);
  await other.evaluate(() => keyprint.forget());
  await host.feed(staleTab, owner.slice(250, 600));
  await waitForState(staleTab, "unenrolled");
  assert.equal(await host.readStoredProfile(other), undefined);

  await host.enrol(staleTab, owner);
  await other.evaluate(() => keyprint.forget());
  const replacement = await host.enrol(other, impostor);
  await host.feed(staleTab, owner.slice(600, 950));
  assert.deepEqual(await host.exportProfile(staleTab), replacement);
});

test("a blocked upgrade hangs nothing, and the profile arrives once it is over", async (t) => {
  const page = await open(t);
  const profile = await host.enrol(page, owner);
  const blocker = await host.openTab(page);
  await blocker.evaluate(async () => {
    const first = indexedDB.open("keyprint");
    await new Promise((opened) => first.addEventListener("success", opened));
    globalThis.held = first.result;
    await new Promise((blocked) => indexedDB.open("keyprint", 2).addEventListener("blocked", blocked));
  });
  await host.reload(page);
  assert.deepEqual([await host.getState(page), await getReasons(page)], ["unenrolled", ["storage-unavailable"]]);
  // Whoever enrols in memory meanwhile must not enter the stored profile.
  await page.evaluate(() => keyprint.enrol());
  await host.feed(page, impostor.slice(0, 250));
  await blocker.evaluate(() => held.close());
  await page.waitForFunction(() => !keyprint.assessment().reasons.includes("storage-unavailable"));
  await waitForState(page, "undecided");
  assert.deepEqual(await host.exportProfile(page), profile);
});

test("a profile that can't be opened never matches, says why, and stays until it is forgotten", async (t) => {
  const page = await open(t);
  const profile = await host.enrol(page, owner);
  const newer = Buffer.from(profile.with("KEYPRINT".length, 99));
  newer.writeUInt32LE(crc32(newer.subarray(0, -4)), newer.length - 4);
  const cases = [
    ["profile-damaged", profile.slice(0, 500)],
    ["profile-damaged", profile.with(99, profile[99] ^ 1)],
    ["profile-too-new", [...newer]],
  ];
  for (const [reason, bytes] of cases) {
    await page.evaluate(
      (value) => requestFromStore((store) => store.put({ lineage: 1, profile: Uint8Array.from(value) }, "owner")),
      bytes,
    );
    await (await host.reload(page)).evaluate(() => keyprint.enrol());
    await host.feed(page, owner.slice(250, 750));
    assert.deepEqual([await host.getState(page), await getReasons(page)], ["unenrolled", [reason]]);
    assert.equal((await page.evaluate(() => captureError(() => keyprint.export()))).code, reason);
    assert.deepEqual(await host.readStoredProfile(page), bytes);
  }
  await page.evaluate(() => requestFromStore((store) => store.put("not a record", "owner")));
  assert.deepEqual(await getReasons(await host.reload(page)), ["profile-damaged"]);
  await page.evaluate(() => keyprint.forget());
  assert.deepEqual(await host.enrol(page, owner), profile);
});

test("a database and an export of format 1 are migrated to format 2", async (t) => {
  const readFrozen = (format, name) => [
    ...readFileSync(new URL(`../frozen/format-${format}/${name}.keyprint`, import.meta.url)),
  ];
  const page = await open(t, { persist: false });
  await page.evaluate(
    async (bytes) => {
      const opening = indexedDB.open("keyprint", 1);
      opening.onupgradeneeded = () =>
        opening.result.createObjectStore("profiles").put({ lineage: 7, profile: Uint8Array.from(bytes) }, "owner");
      await new Promise((opened) => opening.addEventListener("success", opened));
      opening.result.close();
    },
    readFrozen(1, "stored"),
  );
  await host.reload(page);
  assert.equal(await host.getState(page), "undecided");
  assert.deepEqual(await host.exportProfile(page), readFrozen(2, "migrated-stored"));

  await host.importProfileBytes(page, readFrozen(1, "export"));
  assert.equal(await host.getState(await host.reload(page)), "undecided");
  assert.deepEqual(await host.exportProfile(page), readFrozen(2, "migrated-export"));
});
