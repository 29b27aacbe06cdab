// The study page: curves, the heat map, the replay, and the visitor's typing fused with context.
import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { useBrowser } from "./support/browser.mjs";
import { save, violations } from "./support/site.mjs";
import { replay, runCommand, simulate } from "./support/typists.mjs";

const { open } = useBrowser();
const SMALL = "#study?people=6&visits=60";
const finished = (page) => page.waitForSelector("#study-curves[data-state=done]");
const button = (page, name) => page.getByRole("button", { name, exact: true });
const lines = ({ bytes }) => bytes.toString().trim().split("\n");
const now = (page, label) => page.locator(".study-now dl", { hasText: label }).locator("dd");

test("with nothing imported, simulated people give curves for every channel, labelled as simulated", async (t) => {
  const page = await open(t, SMALL);
  await finished(page);
  const results = await save(page, button(page, "Save the results as CSV"));
  const rows = lines(results).slice(1);
  const curves = new Set(rows.map((row) => row.split(",", 2).join(" ")));
  const channels = ["keystroke", "wifi", "gps", "app", "fused"];
  const expected = ["adaptive", "paper"].flatMap((method) => channels.map((channel) => `${method} ${channel}`));
  assert.deepEqual([...curves], [...expected, "svm keystroke"]);
  assert.ok(results.name.startsWith("simulated") && rows.every((row) => row.endsWith(",simulated")));
  assert.equal(await page.locator("#study-page figcaption .simulated[hidden]").count(), 0);

  const [genuine, impostor] = rows
    .findLast((row) => row.startsWith("adaptive,fused"))
    .split(",")
    .slice(8)
    .map(Number);
  const scores = lines(await save(page, button(page, "Save every score as CSV")));
  assert.equal(scores[0], "claimed,user,session,keystroke,wifi,gps,app,fused");
  assert.equal(scores.length - 1, genuine + impostor);
  assert.deepEqual(await violations(page), []);
});

test("an imported file gives the command's error rates, and its names stay text", async (t) => {
  const directory = await mkdtemp(`${tmpdir()}/keyprint-`);
  t.after(() => rm(directory, { recursive: true }));
  const rows = ["user,time,wifi"];
  for (const [user, name] of ["<b>ana</b>", "=ben()", "cy"].entries()) {
    for (let day = 0; day < 30; day++) {
      rows.push(
        [name, 1_700_000_000 + day * 86_400, day % 3 ? `<i>home ${(user + (day % 7 === 0)) % 3}` : "cafe"].join(),
      );
    }
  }
  const file = `${directory}/context.csv`;
  await writeFile(file, rows.join("\n"));

  const page = await open(t, SMALL);
  await page.setInputFiles("#import input[multiple]", file);
  await page.getByText("This data set has no typing.").waitFor();
  await finished(page);
  const printed = runCommand("study", file, "--sessions", "1,5,10,25", "--format", "csv");
  assert.deepEqual(lines(await save(page, button(page, "Save the results as CSV"))), printed.trim().split("\n"));
  await now(page, "Holding the phone").getByText("<b>ana</b>, the owner").waitFor();
  assert.equal(await page.locator("#study-page :is(.study-now, .plot) :is(b, i)").count(), 0);
  const scores = lines(await save(page, button(page, "Save every score as CSV")));
  assert.ok(scores.some((row) => row.startsWith("'=ben(),")));
});

test("cancelling keeps the page usable, and the curves can then be finished", async (t) => {
  const page = await open(t, SMALL);
  await finished(page);
  await page.evaluate(() => {
    document.querySelector("#study-curves [role=switch]").click();
    document.querySelector("#study-curves .progress .status button").click();
  });
  await page.locator("#study-curves[data-state=stopped]").getByText("Cancelled.").waitFor();
  await button(page, "Finish the curves").click();
  await finished(page);
  assert.match(page.url(), /update=true/);
});

test("the heat map follows the chosen person and channel", async (t) => {
  const page = await open(t, `${SMALL}&channel=gps`);
  const map = page.locator("#study-template");
  await page.locator("#study-owner option").nth(2).waitFor({ state: "attached" });
  await page.selectOption("#study-owner select", { index: 2 });
  const name = await page.locator("#study-owner option").nth(2).textContent();
  await map.getByText(`${name}: commonest events`).waitFor();
  await map.getByText("events in 60 sessions").waitFor();
  await map.getByText("Numbers and export").click();
  await map
    .locator("td", { hasText: /^-?\d+\.\d{4}, -?\d+\.\d{4}$/ })
    .first()
    .waitFor();
});

test("in the replay the templates grow until the phone is handed over, and channels can be switched off", async (t) => {
  const page = await open(t, SMALL);
  const learnt = async () => Number(await now(page, "Sessions learnt").textContent());
  const before = await learnt();
  await button(page, "Step").click();
  assert.equal(await learnt(), before + 1);

  await button(page, "Hand them the phone").click();
  await page.waitForSelector(".study-now[data-holder=impostor]");
  await button(page, "Play").click();
  await page.locator("#study-replay .transport b").getByText("59").waitFor();
  assert.equal(await learnt(), before + 2);

  for (const channel of ["Typing", "WiFi", "GPS", "Apps"]) await page.getByRole("switch", { name: channel }).uncheck();
  assert.equal(await now(page, "The phone's guess").textContent(), "Can't tell");
  await page.getByText("50.0% so far").waitFor();
  await button(page, "Start again").click();
  await page.waitForSelector(".study-now[data-holder=owner]");
  assert.equal(await learnt(), 1);
});

test("my typing counts for most at home, less somewhere strange, and a stranger's for less at my home", async (t) => {
  const page = await open(t, SMALL);
  await page.waitForSelector(".study-now[data-holder]");
  await page.focus("#study-typing");
  await replay(page, simulate({ users: 1, keys: 450 })[0]);
  await page.waitForSelector(".study-scene:first-child[data-state=match]");
  const [home, away, stranger] = (await page.locator(".study-scene dl:last-child dd").allTextContents()).map(Number);
  assert.ok(home > away && home > stranger, `${home}, ${away}, ${stranger}`);
});
