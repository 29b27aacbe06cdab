// The lessons, each done as a learner would do it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support/browser.mjs";
import { violations } from "./support/site.mjs";
import { replay, selectOwnerAndImpostor } from "./support/typists.mjs";

const { open } = useBrowser();

/** Opens a lesson by its address, and checks that it starts out undone, with its answer closed. */
async function start(t, name, settings = "") {
  const page = await open(t, `#lessons?lesson=${name}${settings}`);
  const lesson = page.locator(`[data-lesson=${name}]`);
  await lesson.waitFor();
  const finding = () => lesson.locator(".lesson-finding").textContent();
  assert.equal(await finding(), "");
  assert.equal(await lesson.locator(".lesson-answer p").isVisible(), false);
  return {
    page,
    lesson,
    finding,
    slider: (label) => lesson.locator("label.slider", { hasText: label }).locator("input"),
    stat: async (label) =>
      Number.parseFloat(await lesson.locator(".stat", { hasText: label }).locator("dd").textContent()),
  };
}

test("overlapping two keys gives a negative flight, which ends the first lesson and leads to the next", async (t) => {
  const { page, lesson, finding, stat } = await start(t, "keystroke");
  await lesson.getByLabel("Type here").focus();
  await replay(page, [
    { key: "KeyT", press: 0, release: 90 },
    { key: "KeyH", press: 200, release: 320 },
  ]);
  assert.deepEqual([await stat("Last hold"), await stat("Last flight"), await finding()], [120, 110, ""]);
  await replay(page, [
    { key: "KeyT", press: 0, release: 90 },
    { key: "KeyH", press: 60, release: 150 },
  ]);
  assert.match(await finding(), /together for 30 ms/);
  assert.ok(await lesson.locator(".lesson-answer p").isVisible());
  assert.deepEqual(await violations(page), []);

  await lesson.getByRole("button", { name: "Next" }).click();
  assert.equal(await page.locator(":focus").textContent(), "Can a stranger be more like you than you are?");
  assert.equal(new URL(page.url()).hash, "#lessons?lesson=scores");
});

test("some typist of the cohort is outscored by many strangers", async (t) => {
  const { page, slider, finding, stat } = await start(t, "scores");
  assert.equal(await stat("Strangers' tries"), 0);
  for (let typist = 1; !(await finding()); typist++) await slider("Typist").fill(String(typist));
  assert.ok((await stat("Strangers' tries")) >= 30);
  assert.deepEqual(await violations(page), []);
});

test("dragging the threshold trades one error for the other, and the address keeps it", async (t) => {
  const { page, lesson, finding, stat } = await start(t, "threshold");
  const plot = lesson.locator("canvas[role=slider]");
  const { width, height } = await plot.boundingBox();
  const drag = async (share) => {
    await plot.click({ position: { x: share * width, y: height / 2 } });
    return [await stat("(FMR)"), await stat("(FNMR)")];
  };
  const [lenient, strict] = [await drag(0.12), await drag(0.9)];
  assert.ok(lenient[0] > 50 && lenient[1] < 1 && strict[0] < 1 && strict[1] > 1, `${lenient} ${strict}`);
  assert.match(await finding(), /A low FMR cost you/);
  assert.deepEqual(await violations(page), []);
  await page.reload();
  assert.deepEqual([await stat("(FMR)"), await stat("(FNMR)")], strict);
});

test("five trials flatter a system, and hundreds do not", async (t) => {
  const { page, slider, finding, stat } = await start(t, "eer");
  assert.ok((await stat("under half")) >= 30);
  await slider("Genuine trials").fill("600");
  assert.ok((await stat("under half")) <= 2);
  assert.match(await finding(), /With 600 genuine trials/);
  assert.deepEqual(await violations(page), []);
});

test("a larger gallery alone helps less than a longer probe too, and both plots say that they are simulated", async (t) => {
  const { page, lesson, slider, finding, stat } = await start(t, "length");
  await lesson.getByText("40 typists").waitFor();
  const first = await stat("EER");
  await slider("Gallery").fill("4");
  assert.ok((await stat("EER")) < first && !(await finding()));
  await slider("Probe").fill("3");
  assert.match(await finding(), /gallery of 1000 keys and a probe of 100/);
  assert.equal(await lesson.locator(".simulated:visible").count(), 2);
  assert.deepEqual(await violations(page), []);
});

test("fusion beats both channels, unless the impostor sits at the owner's desk", async (t) => {
  const { page, lesson, slider, finding, stat } = await start(t, "fusion");
  await slider("Weight").fill("50");
  assert.ok((await stat("Fused")) < (await stat("Typing")) && (await stat("Typing")) < (await stat("Place")));
  assert.match(await finding(), /Fusion took the EER/);
  await lesson.getByRole("switch").check();
  assert.ok((await stat("Fused")) > (await stat("Typing")));
  assert.deepEqual(await violations(page), []);
});

test("rare intruders make most alarms false, as Bayes' rule says", async (t) => {
  const { page, slider, finding, stat } = await start(t, "base-rate");
  await slider("an intruder's").fill("5");
  const [caught, alarmed] = [await stat("Intruders caught"), 99 * (await stat("Owners alarmed"))];
  assert.ok(Math.abs((await stat("Alarms that are false")) - (100 * alarmed) / (caught + alarmed)) < 1);
  await slider("an intruder's").fill("11");
  assert.match(await finding(), /one intruder in 10000 sessions/);
  assert.deepEqual(await violations(page), []);
});

test("a friend enrols, an imitator's three tries fail, and nothing is stored", async (t) => {
  const [friend, imitator] = selectOwnerAndImpostor();
  const { page, lesson, finding } = await start(t, "imitation");
  await lesson.getByLabel("Your friend types here").focus();
  await replay(page, friend.slice(0, 260));
  await lesson.getByLabel("You type here").focus();
  await replay(page, imitator.slice(0, 155));
  assert.equal(await finding(), "0 of your first 3 tries got in.");
  assert.deepEqual(await violations(page), []);
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
});

test("a learner who is alone gets a friend who is marked as simulated", async (t) => {
  const { lesson } = await start(t, "imitation");
  await lesson.getByRole("button", { name: "simulated friend" }).click();
  assert.ok(await lesson.getByLabel("You type here").isVisible());
  assert.equal(await lesson.locator(".simulated:visible").count(), 2);
  await lesson.getByRole("button", { name: "Start again" }).click();
  assert.ok(await lesson.getByLabel("Your friend types here").isVisible());
});

test("an address that makes no sense opens the first lesson, and settings out of range are brought within it", async (t) => {
  const page = await open(t, "#lessons?lesson=nonsense&typist=-4&rarity=1e9&gallery=NaN");
  await page.waitForSelector("[data-lesson=keystroke]");
  await page.getByLabel("2. Scores").check();
  await page.getByText("1 of 150", { exact: true }).waitFor();
  await page.getByLabel("7. Base rates").check();
  await page.getByText("1 in 10000", { exact: true }).waitFor();
});
