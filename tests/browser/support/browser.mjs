// Browsers and servers for tests and benches.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before } from "node:test";
import { chromium } from "playwright-core";
import { serve } from "../../../scripts/static-server.mjs";

/** A wait ends as soon as its condition holds, so a long limit costs nothing and a busy machine fails no test. */
export const TIMEOUT_MS = 120_000;

export const findExecutable = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

export const getChromiumOptions = () => ({
  executablePath: process.env.CHROMIUM ?? findExecutable("chromium"),
  args: ["--disable-gpu", "--disable-quic"],
  timeout: TIMEOUT_MS,
});

export const launchChromium = () => chromium.launch(getChromiumOptions());

/**
 * Gives a test file one browser and one server. `open(t, path, contextOptions)` then opens a page with empty
 * storage, and fails the test `t` if any of its tabs throws. `url(path)` is a path's address.
 */
export function useBrowser(mounts = { "/": "dist" }, { headers } = {}) {
  let browser;
  let server;
  before(async () => {
    server = await serve(mounts, { headers });
    browser = await launchChromium();
  });
  after(async () => {
    server?.close();
    await browser?.close();
  });

  const url = (path = "") => new URL(path, server.url).href;
  async function open(t, path = "", { beforeLoad, ...contextOptions } = {}) {
    const context = await browser.newContext(contextOptions);
    context.setDefaultTimeout(TIMEOUT_MS);
    const uncaught = [];
    context.on("weberror", (error) => uncaught.push(error.error().stack));
    t.after(async () => {
      await context.close();
      assert.deepEqual(uncaught, []);
    });
    const page = await context.newPage();
    await beforeLoad?.(page);
    await page.goto(url(path));
    return page;
  }
  return { open, url };
}
