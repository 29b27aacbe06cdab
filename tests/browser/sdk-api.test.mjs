import assert from "node:assert/strict";
import { test } from "node:test";
import * as host from "./support/host.mjs";
import { replay, selectOwnerAndImpostor } from "./support/typists.mjs";

const open = host.useHost();
const [owner, impostor] = selectOwnerAndImpostor();

test("after enrolment and a reload the owner matches, an impostor mismatches, and a second factor ends that", async (t) => {
  const page = await open(t);
  await page.evaluate(() => keyprint.enrol());
  await replay(page, owner.slice(0, 100));
  const halfway = await host.getAssessment(page);
  assert.deepEqual([halfway.state, halfway.progress, halfway.keys], ["enrolling", 0.4, 100]);
  await replay(page, owner.slice(100, 250));
  await host.exportProfile(page);

  await host.reload(page);
  const { model, ...fresh } = await host.getAssessment(page);
  assert.ok(model);
  const nothingYet = { risk: 0.5, confidence: 0, evidence: 0, keys: 0, reasons: ["too-few-keys"], progress: 1 };
  assert.deepEqual(fresh, { state: "undecided", ...nothingYet });

  await replay(page, owner.slice(250, 400));
  const matched = await host.getAssessment(page);
  assert.equal(matched.state, "match");
  assert.ok(matched.risk < 0.2 && matched.confidence > 0.8 && matched.evidence > 0);

  await replay(page, impostor.slice(0, 120));
  assert.ok((await host.getAssessment(page)).risk > 0.9);
  assert.equal((await host.getReportedStates(page)).at(-1), "mismatch");

  await page.evaluate(() => keyprint.vouch());
  assert.ok(!["match", "mismatch"].includes(await host.getState(page)));
  await host.feed(page, owner.slice(400, 700));
  assert.ok((await host.getReportedStates(page)).at(-1) !== "mismatch");
});

test("nothing enrols or is stored until the host says so, and a second factor is not that", async (t) => {
  const page = await open(t);
  await page.evaluate(() => keyprint.vouch());
  await host.feed(page, owner.slice(0, 500));
  assert.equal(await host.getState(page), "unenrolled");
  assert.equal((await page.evaluate(() => captureError(() => keyprint.export()))).code, "not-enrolled");
  assert.deepEqual(await page.evaluate(async () => [await indexedDB.databases(), localStorage.length]), [[], 0]);
});

test("users on one browser stay apart", async (t) => {
  const page = await open(t);
  const profile = await host.enrol(page, owner);
  await host.reload(page, { user: "colleague" });
  assert.equal(await host.getState(page), "unenrolled");
  await host.enrol(page, impostor);
  await page.evaluate(() => keyprint.forget());
  assert.deepEqual(await host.exportProfile(await host.reload(page)), profile);
});

test("an export opens in another browser, and a bad import replaces nothing", async (t) => {
  const profile = await host.enrol(await open(t), owner);
  const page = await open(t);
  await host.importProfileBytes(page, profile);
  for (const bad of [[], [1, 2, 3], profile.slice(0, -9), profile.with(99, profile[99] ^ 1)]) {
    const { code } = await page.evaluate(
      (bad) => captureError(() => keyprint.import(Uint8Array.from(bad).buffer)),
      bad,
    );
    assert.equal(code, "profile-damaged");
  }
  assert.deepEqual(await host.readStoredProfile(page), profile);
  await host.feed(await host.reload(page), owner.slice(250, 400));
  assert.equal(await host.getState(page), "match");
});

test("a lower false-match rate needs more keys", async (t) => {
  const keysToMatch = async (falseMatchRate) => {
    const page = await open(t, { falseMatchRate });
    await host.enrol(page, owner);
    let keys = 250;
    for (; keys < 550 && (await host.getState(page)) !== "match"; keys += 5) {
      await host.feed(page, owner.slice(keys, keys + 5));
    }
    return keys;
  };
  assert.ok((await keysToMatch(0.0001)) > (await keysToMatch(0.1)));
});

test("context that the host has not given before raises the risk", async (t) => {
  const page = await open(t);
  for (let visit = 0; visit < 4; visit++) {
    await host.reload(page);
    await page.evaluate(() => keyprint.setContext({ place: "home", network: "fibre", route: undefined }));
    await page.evaluate(() => Promise.all([keyprint.enrol(), keyprint.vouch()]));
    await host.feed(page, owner.slice(visit * 350, visit * 350 + 350));
    await host.exportProfile(page);
  }
  const atHome = await host.getAssessment(page);
  await page.evaluate(() => keyprint.setContext({ place: "far away", network: "hotel" }));
  const away = await host.getAssessment(page);
  assert.ok(away.risk > atHome.risk);
  assert.deepEqual([atHome.reasons, away.reasons], [[], ["unfamiliar-context"]]);
});

test("a listener may call back in, throw or dispose, and typing goes on", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    await keyprint.enrol();
    addEventListener("error", (event) => event.error.message === "the host's own" && event.preventDefault());
    keyprint.addEventListener("assessment", () => {
      if (keyprint.assessment().keys === 5) keyprint.dispose();
      throw new Error("the host's own");
    });
  });
  await page.keyboard.type("ten letters");
  assert.equal(await page.inputValue("textarea"), "ten letters");
  assert.equal(await page.evaluate(() => assessments.at(-1).keys), 5);
  const { state, reasons } = await host.getAssessment(page);
  assert.deepEqual([state, reasons], ["undecided", ["disposed"]]);
  assert.equal((await page.evaluate(() => captureError(() => keyprint.enrol()))).code, "disposed");
});

test("getters that throw give an error each time, and leave the engine working", async (t) => {
  const page = await open(t);
  const codes = await page.evaluate(async () => {
    const throwingGetter = {
      get() {
        throw new Error("getter");
      },
    };
    const strokes = [{ key: "a", press: 0 }, Object.defineProperty({ key: "b" }, "press", throwingGetter)];
    const codes = new Set();
    for (let call = 0; call < 10_000; call++) {
      codes.add((await captureError(() => keyprint.feed(strokes))).code);
      codes.add((await captureError(() => sdk.score({ enrol: strokes, probe: strokes }))).code);
      const event = Object.defineProperties(new Event("keyup"), { code: throwingGetter, timeStamp: throwingGetter });
      document.querySelector("textarea").dispatchEvent(event);
    }
    return [...codes];
  });
  assert.deepEqual(codes, ["invalid-argument"]);
  await host.enrol(page, owner);
  await host.feed(page, owner.slice(250, 400));
  assert.equal(await host.getState(page), "match");
});

test("a wrong argument gets an error that names it", async (t) => {
  const page = await open(t);
  const mistakes = [
    ["sdk.load()", /user/],
    ["sdk.load({ user: '' })", /user/],
    ["sdk.load({ user: 'u', falseMatchRate: 5 })", /from 0.0001 to 0.1/],
    ["sdk.load({ user: 'u', falseMatchRate: '0.01' })", /falseMatchRate/],
    ["keyprint.watch(null)", /element/],
    ["keyprint.import('text')", /Uint8Array/],
    ["keyprint.setContext({ place: 3 })", /place/],
    ["keyprint.feed([{ key: 'a' }])", /press/],
    ["keyprint.feed([{ key: 'a', press: NaN }])", /finite/],
  ];
  for (const [call, cause] of mistakes) {
    const { name, code, message } = await page.evaluate(`captureError(() => ${call})`);
    assert.deepEqual([name, code], ["KeyprintError", "invalid-argument"], call);
    assert.match(message, cause);
  }
});
