import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { launch } from "puppeteer-core";
import { serve } from "../../scripts/static-server.mjs";
import { getChromiumOptions } from "../browser/support/browser.mjs";
import { createTemporaryDirectory } from "../browser/support/consumers.mjs";
import * as host from "../browser/support/host.mjs";
import { selectOwnerAndImpostor } from "../browser/support/typists.mjs";

const KILLS = 100;

test(`killing the browser during writes, ${KILLS} times, always leaves the old or the new profile whole`, async (t) => {
  const server = await serve(host.HOST_MOUNTS);
  t.after(server.close);
  const options = { ...getChromiumOptions(), userDataDir: createTemporaryDirectory(), pipe: true };
  if (process.getuid() === 0) options.args.push("--no-sandbox");
  let browser;
  t.after(() => browser.process().kill());
  async function openPage() {
    browser = await launch(options);
    const [page] = await browser.pages();
    await page.goto(server.url, { timeout: options.timeout });
    return host.loadSdk(page);
  }

  const first = await openPage();
  const profiles = [];
  for (const typist of selectOwnerAndImpostor()) {
    await first.evaluate(() => keyprint.forget());
    profiles.push(await host.enrol(first, typist));
  }
  await browser.close();

  const survivors = new Set();
  for (let kills = 0; ; kills++) {
    const page = await openPage();
    const found = await host.exportProfile(page);
    const survivor = profiles.findIndex((profile) => isDeepStrictEqual(profile, found));
    assert.notEqual(survivor, -1, `after ${kills} kills`);
    survivors.add(survivor);
    if (kills === KILLS) break;

    await page.evaluate(async (profiles) => {
      const write = (turn) => keyprint.import(Uint8Array.from(profiles[turn % 2]));
      const writeForEver = (turn) => write(turn).then(() => writeForEver(turn + 1));
      await write(0);
      writeForEver(1);
    }, profiles);
    await setTimeout(kills % 40);
    // The browser leads a process group of its own, which holds its renderers and its storage service.
    process.kill(-browser.process().pid, "SIGKILL");
    await once(browser.process(), "exit");
  }
  await browser.close();
  assert.equal(survivors.size, 2);
});
