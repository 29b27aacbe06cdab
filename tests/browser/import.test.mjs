// The data set panel, as a researcher uses it.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { useBrowser } from "./support/browser.mjs";
import { violations, visit } from "./support/site.mjs";
import { runCommand } from "./support/typists.mjs";

const { open } = useBrowser();
const SMALL = "#study?people=4&visits=40";
const typing = (sessions = 3) => runCommand("simulate", "--users", 2, "--sessions", sessions, "--keys", 20);

async function openPanel(t) {
  const page = await open(t, SMALL);
  await page.waitForSelector("#import[data-source=simulation]");
  return page;
}

const choose = (page, files) =>
  page.setInputFiles(
    "#import input[multiple]",
    Object.entries(files).map(([name, content]) => ({ name, mimeType: "text/csv", buffer: Buffer.from(content) })),
  );

/** Waits until the panel shows these numbers of users, sessions and channels. */
const shows = (page, ...figures) =>
  page.waitForFunction(
    (wanted) => [...document.querySelectorAll("#import-found dd")].map((dd) => dd.textContent).join() === wanted,
    figures.join(),
  );

const readErrorMessage = (page) => page.locator("#import-status [data-kind=error] p").textContent();

/** A zip of one stored file (PKWARE's APPNOTE, section 4.3). */
function zip(name, text) {
  const [path, data] = [Buffer.from(name), Buffer.from(text)];
  const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const halves = (...values) => Buffer.from(new Uint16Array(values).buffer);
  const about = [halves(20, 0, 0, 0, 33), words(crc32(data), data.length, data.length), halves(path.length, 0)];
  const local = Buffer.concat([words(0x04034b50), ...about, path, data]);
  const central = Buffer.concat([words(0x02014b50), halves(20), ...about, halves(0, 0, 0), words(0, 0), path]);
  return Buffer.concat([
    local,
    central,
    words(0x06054b50),
    halves(0, 0, 1, 1),
    words(central.length, local.length),
    halves(0),
  ]);
}

test("the panel starts on labelled, simulated people, whose settings follow to the next page", async (t) => {
  const page = await openPanel(t);
  await shows(page, 4, 160, 4);
  assert.equal(await page.textContent("#import-badge"), "Simulated");
  await page.getByRole("slider", { name: "People" }).fill("5");
  await shows(page, 5, 200, 4);
  await visit(page, "classifiers");
  await page.waitForSelector("#classifiers-page #import");
  assert.match(page.url(), /#classifiers\?.*people=5/);
});

test("an import shows what it found and what it left out, as text, and sends nothing anywhere", async (t) => {
  const page = await openPanel(t);
  const requests = [];
  page.context().on("request", (request) => requests.push(request));
  const rows = `${typing().replaceAll("simulated-", "p")}p1,1,a,<img src=x>,5\n`;
  await choose(page, { "keys.csv": rows, "notes.txt": "Recorded in spring." });
  await shows(page, 2, 6, 1);
  assert.equal(await page.textContent("#import-badge"), "");
  await page.click("text=Left out: 1 row and 1 file");
  const first = await page.locator("#import-left-out tbody tr").first().locator("th, td").allTextContents();
  assert.deepEqual(first, ["keys.csv", "122", 'press_ms "<img src=x>" is not a number']);
  assert.deepEqual(await violations(page), []);
  assert.deepEqual(
    requests.filter((request) => request.method() !== "GET" || /[?]|\/x$/.test(request.url())),
    [],
  );

  await page.click("text=Back to the simulated people");
  await shows(page, 4, 160, 4);
});

test("a zip that is larger than one chunk is read as a stream", async (t) => {
  const page = await openPanel(t);
  const padded = typing().replaceAll("\n", `,${"x".repeat(80_000)}\n`);
  await choose(page, { "set.zip": zip("set/keys.csv", padded) });
  await shows(page, 2, 6, 1);
});

test("a dropped folder with a folder for each session goes through the mapper", async (t) => {
  const root = mkdtempSync(join(tmpdir(), "keyprint-"));
  t.after(() => rmSync(root, { recursive: true }));
  // More entries than a browser lists in one batch.
  for (let session = 0; session < 110; session++) {
    const file = join(root, session % 55 ? "ann" : "bob", `s${session}`, "wifi.csv");
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `ts,name\n${1_700_000_000 + session * 3600},net${session % 3}\n`);
  }
  const page = await openPanel(t);
  const { x, y } = await page.locator("#import .drop p").first().boundingBox();
  const devtools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    const data = { items: [], files: [root], dragOperationsMask: 1 };
    await devtools.send("Input.dispatchDragEvent", { type, x: x + 5, y: y + 5, data });
  }
  await page.waitForSelector("text=and 109 files like it");
  await page.click("text=Import with these columns");
  await shows(page, 2, 110, 1);
});

test("the mapper says what is missing, previews the result and then imports", async (t) => {
  const page = await openPanel(t);
  await choose(page, { "lab.csv": "Proband;Taste;Runter;Hoch\nP1;h;0,5;0,59\nP1;i;0,71;0,8\nP2;a;3,1;3,2\n" });
  const mapper = page.locator(".mapper");
  await mapper.getByText("The mapping needs a key").waitFor();
  assert.ok(await mapper.getByText("Import with these columns").isDisabled());
  for (const [column, role] of Object.entries({ Proband: "user", Taste: "key", Runter: "press", Hoch: "release" })) {
    await mapper.getByLabel(column).selectOption(role);
  }
  await mapper.locator(".result td", { hasText: "590" }).waitFor();
  assert.equal(await mapper.locator("code").textContent(), "--map 'user=Proband,key=Taste,press=Runter,release=Hoch'");
  assert.deepEqual(await violations(page), []);
  await mapper.getByText("Import with these columns").click();
  await shows(page, 2, 2, 1);
});

test("a failed import names its cause and keeps the data set, and a setting resolves an ambiguity", async (t) => {
  const page = await openPanel(t);
  await choose(page, { "set.zip": "not a zip" });
  assert.match(await readErrorMessage(page), /set\.zip can't be read/);
  await choose(page, { "c.csv": "user,time,app\nann,01/02/2024 10:00,mail\n" });
  await page.waitForSelector("text=could have the day or the month first");
  await shows(page, 4, 160, 4);
  await page.getByLabel("Date order").selectOption("dmy");
  await shows(page, 1, 1, 1);
});
