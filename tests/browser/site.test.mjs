// What holds on every page: hosting, accessibility, the address bar, and the plots' exports.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../../scripts/static-server.mjs";
import { useBrowser } from "./support/browser.mjs";
import { save, type, verdict, violations, visit } from "./support/site.mjs";
import { simulate } from "./support/typists.mjs";

const { open, url } = useBrowser();
const VIEWS = ["verify", "lessons", "class", "study", "classifiers", "embed"];
const [owner] = simulate({ users: 1, keys: 400 });

test("after one visit under a sub-path, every page works with the server gone", async (t) => {
  const server = await serve({ "/teaching/keyprint/": "dist" });
  t.after(server.close);
  const page = await open(t, `${server.url}teaching/keyprint/`);
  await page.evaluate(() => navigator.serviceWorker.ready);
  server.close();

  await page.goto(`${server.url}teaching/keyprint/?theme=dark`);
  await type(page, owner.slice(0, 5));
  assert.equal(await verdict(page), "enrolling");
  for (const view of VIEWS) await visit(page, view);
  await visit(page, "study");
  await page.locator("#study-page .plot:not(.is-empty)").first().waitFor();
});

test("the first page loads neither the other pages' code nor the worker", async (t) => {
  const paths = [];
  const beforeLoad = (page) => page.on("request", (request) => paths.push(request.url().slice(url().length)));
  const page = await open(t, "", { beforeLoad, serviceWorkers: "block" });
  await type(page, owner.slice(0, 60));
  assert.deepEqual(paths.filter((path) => /\.(js|wasm)$/.test(path)).sort(), [
    "boot.js",
    "verify.js",
    "verify_bg.wasm",
  ]);
});

for (const [screen, colorScheme, viewport] of [
  ["a light laptop", "light", { width: 1280, height: 800 }],
  ["a dark phone", "dark", { width: 360, height: 740 }],
]) {
  test(`on ${screen} every page fits, passes axe and keeps to the content security policy`, async (t) => {
    const errors = [];
    const beforeLoad = (page) => page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
    const page = await open(t, "", { colorScheme, viewport, reducedMotion: "reduce", beforeLoad });
    await type(page, owner);
    for (const view of VIEWS) {
      await visit(page, view);
      assert.deepEqual(await violations(page), [], view);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${view} is too wide`);
    }
    assert.deepEqual(errors, []);
  });
}

test("the address holds the view, its settings, the theme and presentation mode", async (t) => {
  const page = await open(t);
  const textSize = () => page.evaluate(() => Number.parseFloat(getComputedStyle(document.body).fontSize));
  const usual = await textSize();
  await page.getByRole("radio", { name: "Write freely" }).check();
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.getByRole("button", { name: "Presentation mode" }).click();
  await visit(page, "lessons");
  await visit(page, "verify");
  assert.equal(page.url(), url("?theme=dark&present=on#verify?text=free"));

  await page.reload();
  assert.ok(await page.getByRole("radio", { name: "Write freely" }).isChecked());
  assert.ok((await textSize()) > 1.2 * usual);
  await page.goto(url("?theme=dark&present=on#verify?text=nonsense&encoder=paper"));
  await page.locator("#verify-paper-note").waitFor();
});

test("a plot is sharp on a dense screen, follows the theme, and gives its numbers as text, CSV, SVG and PNG", async (t) => {
  const page = await open(t, "", { deviceScaleFactor: 3 });
  const map = page.locator(".plot", { hasText: "Map of typists" });
  const canvas = await map.locator("canvas").elementHandle();
  const hasBackground = (red) =>
    page.waitForFunction(([it, red]) => it.getContext("2d").getImageData(0, 0, 1, 1).data[0] === red, [canvas, red]);
  await hasBackground(255);
  assert.equal(await canvas.evaluate((it) => it.width / it.clientWidth), 3);
  await page.emulateMedia({ colorScheme: "dark" });
  await hasBackground(0x1a);

  await map.locator("summary").click();
  const firstRow = (await map.locator("tbody tr").first().innerText()).split("\t");
  const [csv, svg, png] = [await saved("CSV"), await saved("SVG"), await saved("PNG")];
  assert.equal(csv.name, "map-of-typists.csv");
  assert.equal(String(csv.bytes).split("\n")[1], firstRow.join());
  assert.match(String(svg.bytes), /^<svg[\s\S]*First principal component \(SD\)/);
  assert.equal(String(png.bytes.subarray(1, 4)), "PNG");

  function saved(format) {
    return save(page, map.getByRole("button", { name: `Save ${format}` }));
  }
});
