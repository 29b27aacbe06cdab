import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { useBrowser } from "./support/browser.mjs";
import { save, violations } from "./support/site.mjs";
import { replay, runCommand, selectOwnerAndImpostor, simulate, toCsv } from "./support/typists.mjs";

const { open } = useBrowser();
const csv = (typists) => ({ name: "typing.csv", mimeType: "text/csv", buffer: Buffer.from(toCsv(typists)) });
const upload = (page, file) => page.locator("#classifiers-data input[type=file]").first().setInputFiles(file);

test("the page gives the command's figures for an imported file, and fills in every plot", async (t) => {
  const [a, b, c] = simulate({ users: 3, keys: 300 });
  const file = csv({ a, b, c });
  const directory = mkdtempSync(join(tmpdir(), "keyprint-"));
  t.after(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, file.name), file.buffer);

  const page = await open(t, "#classifiers?folds=time&visits=20");
  await upload(page, file);
  await page.locator("#classifiers-results[data-people='3']:has(#classifiers-simulated[hidden])").waitFor();
  await page.locator("#classifiers-flattery .plot:not(.is-empty)").waitFor();
  assert.equal(await page.locator("#classifiers-results .plot.is-empty").count(), 0);
  assert.equal(await page.locator("#classifiers-tukey tbody tr").count(), 21);
  assert.deepEqual(await violations(page), []);

  const { bytes } = await save(page, page.getByRole("button", { name: "Save each person's metrics" }));
  const accuracies = (text) =>
    text
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => Number(line.split(",")[2]));
  const shown = accuracies(bytes.toString());
  const printed = accuracies(
    runCommand("classifiers", directory, "--folds", "time", "--show", "users", "--format", "csv"),
  );
  assert.equal(shown.length, 21);
  assert.ok(
    shown.every((accuracy, i) => Math.abs(accuracy - printed[i]) < 0.01),
    `${shown} against ${printed}`,
  );
});

test("a file with one typist gets a message that says why", async (t) => {
  const page = await open(t, "#classifiers?first=2&visits=20");
  await upload(page, csv({ alone: simulate({ users: 1, keys: 100 })[0] }));
  await page.locator("#classifiers-status").getByText("two or more people").waitFor();
  assert.ok(await page.locator("#classifiers-results").isHidden());
});

test("the classifiers learn the visitor, trust another typist less, store nothing, and forget", async (t) => {
  const [owner, other] = selectOwnerAndImpostor(350);
  const page = await open(t, "#classifiers?first=2&visits=60&recent=80");
  const trust = page.locator("#classifiers-trust");
  const votes = async () => Number(await trust.getAttribute("data-votes"));
  async function trustIn(strokes) {
    const before = await votes();
    await page.focus("#classifiers-typing");
    await replay(page, strokes);
    await page.waitForFunction(
      (least) => document.querySelector("#classifiers-trust").dataset.votes >= least,
      before + 80,
    );
    return Number(await trust.textContent());
  }

  await page.focus("#classifiers-typing");
  await replay(page, owner.slice(0, 240));
  await page.locator("#classifiers-live-simulated").waitFor();
  const inOwner = await trustIn(owner.slice(240));
  await page.getByRole("switch", { name: "Someone else is typing" }).check();
  const inOther = await trustIn(other.slice(0, 110));
  assert.ok(inOwner > 0.5 && inOther < inOwner - 0.1, `${inOwner} for the owner, ${inOther} for the other`);
  const stored = async () => localStorage.length + sessionStorage.length + (await indexedDB.databases()).length;
  assert.equal(await page.evaluate(stored), 0);

  await page.getByRole("button", { name: "Forget my keys" }).click();
  assert.deepEqual([await votes(), await page.inputValue("#classifiers-typing")], [0, ""]);
});
