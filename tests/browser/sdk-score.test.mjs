import assert from "node:assert/strict";
import { test } from "node:test";
import * as host from "./support/host.mjs";
import { scoreWithCommand, simulate } from "./support/typists.mjs";

const open = host.useHost();

test("the browser and the command give the same score for the same keys", async (t) => {
  const [owner, impostor] = simulate({ keys: 600 });
  const enrol = owner.slice(0, 250);
  const probes = {
    owner: owner.slice(250, 300),
    long: owner.slice(300),
    short: owner.slice(300, 312),
    impostor: impostor.slice(0, 50),
    tooShort: owner.slice(300, 303),
    soft: owner.slice(300, 350).map(({ key, press }) => ({ key, press })),
  };
  const rows = scoreWithCommand({ owner: enrol }, probes);
  assert.equal(rows.filter(({ score }) => score !== null).length, 4);

  const page = await open(t);
  for (const row of rows) {
    const { score, match } = await page.evaluate((keys) => sdk.score(keys), { enrol, probe: probes[row.user] });
    assert.equal(match, row.match, row.user);
    // Vector instructions of different widths round sums differently.
    assert.ok(row.score === null ? score === undefined : Math.abs(score - row.score) < 0.01, `${score}, ${row.score}`);
  }
});

test("a recording that fails the quality gate never matches, and the reason names the cause", async (t) => {
  const [owner, impostor] = simulate({ keys: 300 });
  const scaleTimes = (strokes, factor) =>
    strokes.map(({ key, press, release }) => ({ key, press: factor * press, release: factor * release }));
  const swapTimes = (strokes) => strokes.map(({ key, press, release }) => ({ key, press: release, release: press }));
  const cases = {
    "wrong-time-unit": { enrol: scaleTimes(owner, 0.001), probe: scaleTimes(impostor, 0.001) },
    "coarse-clock": { enrol: scaleTimes(owner, 0), probe: scaleTimes(impostor, 0) },
    "release-before-press": { enrol: swapTimes(owner), probe: swapTimes(impostor) },
    "unknown-keys": { enrol: owner, probe: impostor.map((stroke) => ({ ...stroke, key: "語" })) },
    "replayed-timing": { enrol: owner, probe: owner.slice(100, 150) },
  };
  const page = await open(t);
  for (const [expectedReason, recordings] of Object.entries(cases)) {
    const { match, reasons } = await page.evaluate((recordings) => sdk.score(recordings), recordings);
    assert.deepEqual([match, reasons], [false, [expectedReason]]);
  }
});
