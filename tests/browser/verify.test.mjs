// The first page: enrolment, the verdict, the live plots and the profile.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { useBrowser } from "./support/browser.mjs";
import { exportProfile, save, storedProfile, type, verdict } from "./support/site.mjs";
import { getKeyValue, runCommand, selectOwnerAndImpostor, sendKeys, toCsv } from "./support/typists.mjs";

const { open, url } = useBrowser();
const [owner, other] = selectOwnerAndImpostor();

let profile;
/** A page on which the owner has enrolled: by typing the first time, and after that by importing what it gave. */
async function enrolled(t, path) {
  const page = await open(t, path);
  if (profile) {
    await importProfile(page, profile);
    await page.getByText("is now your profile").waitFor();
  } else {
    await type(page, owner.slice(0, 250));
    profile = await exportProfile(page);
  }
  return page;
}

const importProfile = (page, buffer) =>
  page.setInputFiles("#verify-profile input", { name: "<b>mine", mimeType: "application/octet-stream", buffer });

async function liveEer(page) {
  const summary = await page.textContent("#verify-det .plot-summary");
  const pattern = /EER (.+)% \(95% interval (.+) to (.+)%\).* (\d+) genuine and (\d+) impostor/;
  const [rate, low, high, genuine, impostor] = pattern.exec(summary).slice(1).map(Number);
  return { rate, low, high, genuine, impostor };
}

async function genuineScores(page) {
  await page.click("#verify-det summary");
  const { bytes } = await save(page, page.getByRole("button", { name: "Genuine scores for pyeer" }));
  return String(bytes).trim().split("\n").map(Number);
}

test("a visitor enrols from the first key, matches after a reload, and a friend does not, all without a request", async (t) => {
  const requests = [];
  const page = await open(t, "", { beforeLoad: (page) => page.context().on("request", (it) => requests.push(it)) });
  assert.equal(await verdict(page), "unenrolled");
  await type(page, owner.slice(0, 1));
  assert.equal(await verdict(page), "enrolling");
  await type(page, owner.slice(1, 100));
  assert.equal(await page.textContent(".enrolment p"), "100 of 250 keys");
  await type(page, owner.slice(100, 250));
  await exportProfile(page);

  await page.reload();
  assert.equal(await verdict(page), "undecided");
  await type(page, owner.slice(250, 400));
  assert.equal(await verdict(page), "match");
  await type(page, other.slice(0, 150));
  assert.equal(await verdict(page), "mismatch");

  const unexpected = requests.filter(
    (it) => it.method() !== "GET" || !it.url().startsWith(url()) || it.url().includes("?"),
  );
  assert.deepEqual(
    unexpected.map((it) => it.url()),
    [],
  );
});

test("the page and the command give the same score for the same keys", async (t) => {
  const page = await enrolled(t);
  await type(page, owner.slice(300, 350));
  const directory = mkdtempSync(join(tmpdir(), "keyprint-"));
  t.after(() => rmSync(directory, { recursive: true }));
  const [enrol, probe] = [owner.slice(0, 250), owner.slice(300, 350)].map((strokes, index) => {
    writeFileSync(join(directory, `${index}.csv`), toCsv({ owner: strokes }));
    return join(directory, `${index}.csv`);
  });
  const [{ score }] = JSON.parse(runCommand("score", "--enrol", enrol, "--probe", probe, "--format", "json"));
  const [shown] = await genuineScores(page);
  // Chromium rounds event times to a tenth of a millisecond.
  assert.ok(Math.abs(shown - score) < 0.1, `${shown} in the page, ${score} from the command`);
});

test("the live EER counts each 50 keys once, and a guest's keys as an impostor's that teach the profile nothing", async (t) => {
  const page = await enrolled(t);
  await type(page, owner.slice(250, 374));
  const alone = await liveEer(page);
  assert.equal(alone.genuine, 2);
  assert.ok(alone.impostor >= 100 && alone.low <= alone.rate && alone.high > 20, JSON.stringify(alone));

  const before = await exportProfile(page);
  await page.getByRole("switch", { name: "Someone else is typing" }).check();
  // The owner's own rhythm, which the profile would otherwise learn from.
  await type(page, owner.slice(400, 650));
  const { genuine, impostor } = await liveEer(page);
  assert.deepEqual([genuine, impostor], [2, alone.impostor + 5]);
  assert.deepEqual(await exportProfile(page), before);
});

test("a stranger's try shows until the next key, and leaves the profile alone", async (t) => {
  const page = await enrolled(t);
  await page.getByRole("button", { name: "Let a stranger try" }).click();
  assert.match(await page.textContent("#verdict"), /keys from recorded typist no\. \d+/);
  await type(page, owner.slice(250, 251));
  assert.equal(await verdict(page), "undecided");
  assert.deepEqual(await exportProfile(page), profile);
});

test("the paper's encoder enrols on 240 keys and scores each 20 after them", async (t) => {
  const page = await open(t, "#verify?encoder=paper");
  await type(page, owner.slice(0, 305));
  assert.equal((await liveEer(page)).genuine, 3);
  await page.getByRole("radio", { name: "Default encoder" }).check();
  assert.equal((await liveEer(page)).genuine, 1);
  assert.equal(page.url(), url("#verify"));
});

test("Forget me removes the profile, the scores and the text, and the next key enrols again", async (t) => {
  const page = await enrolled(t);
  await type(page, owner.slice(250, 300));
  await page.getByRole("button", { name: "Forget me" }).click();
  await page.getByText("Forgotten.").waitFor();
  assert.deepEqual(
    [await verdict(page), await storedProfile(page), await page.inputValue("#typing")],
    ["unenrolled", null, ""],
  );
  assert.equal(await page.locator("#verify-plots .is-empty").count(), 3);
  await type(page, other.slice(0, 5));
  assert.equal(await verdict(page), "enrolling");
});

test("a bad file is refused by name, and the profile stays", async (t) => {
  const page = await enrolled(t);
  await importProfile(page, profile.subarray(0, -9));
  await page.getByText(/<b>mine was not imported: .*damaged/).waitFor();
  assert.deepEqual(await storedProfile(page), [...profile]);
});

test("a damaged stored profile is named, never matches and is not overwritten", async (t) => {
  const page = await enrolled(t);
  const damaged = await storedProfile(page, [...profile].with(99, profile[99] ^ 1));
  await page.reload();
  await type(page, owner.slice(250, 360));
  assert.equal(await verdict(page), "unenrolled");
  assert.match(await page.textContent("#verdict"), /stored profile is damaged/);
  assert.deepEqual(await storedProfile(page), damaged);
});

test("on a phone's soft keyboard a visitor enrols, is judged and gets a live EER", async (t) => {
  const page = await open(t, "", { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true });
  await page.tap("#typing");
  const taps = owner.filter(({ key }) => getKeyValue(key).length === 1).slice(0, 450);
  const hidden = { type: "keyDown", code: "", key: "Unidentified", windowsVirtualKeyCode: 229 };
  await sendKeys(
    page,
    taps.map(({ key, press }) => ({ ...hidden, text: getKeyValue(key), at: press })),
  );
  assert.ok(["match", "undecided"].includes(await verdict(page)));
  assert.ok((await liveEer(page)).genuine >= 3);
  assert.equal(await page.textContent(".ribbon-hold b"), "–");
});
