import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support/browser.mjs";
import { save, violations } from "./support/site.mjs";
import { replaceText, replay, selectOwnerAndImpostor } from "./support/typists.mjs";

const { open } = useBrowser();
const roster = (page) => page.locator("#class-roster button").allTextContents();
const file = (name, text) => ({ name, mimeType: "application/json", buffer: Buffer.from(text) });

async function takeTurn(page, name, strokes) {
  await page.fill("#class-name", name);
  await page.getByRole("button", { name: "Join and type" }).click();
  await replay(page, strokes);
}

const saved = async (page, name) => (await save(page, page.getByRole("button", { name }))).bytes.toString();

test("people take turns, a reload keeps them, their files rebuild the round, and one button erases it", async (t) => {
  const [ada, ben] = selectOwnerAndImpostor(340);
  const page = await open(t, "#class");
  await takeTurn(page, "<b>Ada</b>", [...replaceText(ada, "purple walrus"), ...ada.slice(13)]);
  const adas = await saved(page, "Save my file");
  await takeTurn(page, "=Ben", ben);
  const bens = await saved(page, "Save my file");
  assert.doesNotMatch(adas, /purple|walrus|Key[A-Z]/);
  assert.match(await page.textContent("#class-step"), /most like you/);

  await page.reload();
  await page.locator("#class-results").waitFor();
  assert.deepEqual(await roster(page), ["<b>Ada</b>", "=Ben"]);
  assert.match(await page.textContent("#class-det .plot-summary"), /2 genuine and 2 impostor trials/);
  assert.match(await saved(page, "Named scores as CSV"), /^'=Ben,/m);
  const scores = await saved(page, "Scores for bob.measure");
  assert.match(scores, /^(1 \S+\n){2}(-1 \S+\n){2}$/);

  await page.getByRole("button", { name: "Erase the class" }).click();
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  assert.doesNotMatch(await page.content(), /Ada|=Ben/);

  const files = [
    file("a.json", adas),
    file("essay.txt", "Dear teacher"),
    file("a (1).json", adas),
    file("b.json", bens),
  ];
  await page.locator("#class-drop input[type=file]").first().setInputFiles(files);
  await page.locator("#class-results").waitFor();
  assert.match(
    await page.textContent("#class-status"),
    /added: 2.*once: 1.*essay.txt was not added: it is not a class/s,
  );
  assert.equal(await saved(page, "Scores for bob.measure"), scores);
});

test("simulated classmates are labelled, and a lower threshold lets more of them in", async (t) => {
  const page = await open(t, "#class");
  await page.getByRole("button", { name: "Add simulated classmates" }).click();
  await page.locator("#class-simulated").waitFor();
  const fmr = async () => Number.parseFloat(await page.textContent("#class-fmr"));
  await page.getByRole("radio", { name: "Your own" }).check();
  const strict = await fmr();
  await page.getByRole("slider", { name: "Evidence needed" }).fill("-8");
  assert.ok((await fmr()) > strict);
  assert.ok((await page.locator("#class-mistakes tbody tr").count()) > 0);
  assert.deepEqual(await violations(page), []);
  assert.match(page.url(), /#class\?at=own&threshold=-8$/);
});
