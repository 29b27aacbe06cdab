// The SDK's budgets: its download, the main thread's time for a key, and memory over a million keys.
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { serve } from "../scripts/static-server.mjs";
import { launchChromium } from "../tests/browser/support/browser.mjs";
import * as host from "../tests/browser/support/host.mjs";
import { replay, simulate } from "../tests/browser/support/typists.mjs";

const TYPED_KEYS = 3000;
const FED_KEYS = Number(process.env.KEYS ?? 1_000_000);
const kB = (bytes) => Math.round(bytes / 1000);

function download() {
  const files = readdirSync("sdk/dist").filter((name) => /\.(js|wasm)$/.test(name));
  const gzipped = files.reduce((sum, name) => sum + gzipSync(readFileSync(`sdk/dist/${name}`), { level: 9 }).length, 0);
  console.log(`Download, gzipped, with weights: ${kB(gzipped)} kB (budget 450, goal 250)`);
  // Compiled code names its source files in its panic messages.
  const strays = readFileSync("sdk/dist/engine.wasm", "latin1").match(/plotters|src\/(dataset|classifiers|study)\b/g);
  console.log(`Plotting, readers or classifiers inside: ${strays ? [...new Set(strays)] : "none"}`);
}

/** Times every listener and microtask of the SDK. Storing a profile counts against the key that follows it. */
function timeEachKey() {
  let spent = 0;
  Object.assign(globalThis, { perKey: [], longTasks: 0 });
  const timed =
    (work) =>
    (...args) => {
      const start = performance.now();
      work(...args);
      spent += performance.now() - start;
    };
  const { addEventListener } = EventTarget.prototype;
  const { queueMicrotask } = globalThis;
  addEventListener.call(globalThis, "keyup", () => {
    perKey.push(spent);
    spent = 0;
  });
  EventTarget.prototype.addEventListener = function (type, listener, options) {
    addEventListener.call(this, type, type === "assessment" ? listener : timed(listener), options);
  };
  globalThis.queueMicrotask = (work) => queueMicrotask(timed(work));
  new PerformanceObserver((list) => (longTasks += list.getEntries().length)).observe({ type: "longtask" });
}

async function mainThread(page, strokes) {
  await page.evaluate(() => {
    perKey.length = longTasks = 0;
    return keyprint.enrol();
  });
  // Thousands of events at once would run as one task, which no typist can cause.
  for (let at = 0; at < strokes.length; at += 10) await replay(page, strokes.slice(at, at + 10), { pause: 200 });
  const { times, long } = await page.evaluate(() => ({
    times: perKey.slice(1).sort((a, b) => a - b),
    long: longTasks,
  }));
  const at = (share) => times[Math.floor(share * (times.length - 1))].toFixed(2);
  const summary = `median ${at(0.5)} ms, 99% ${at(0.99)} ms (budget 2, goal 0.5), most ${at(1)} ms, ${long} long tasks`;
  console.log(`Main thread for a key, profile of ${kB((await host.exportProfile(page)).length)} kB: ${summary}`);
}

async function memory(page, strokes) {
  const session = await page.context().newCDPSession(page);
  const rows = [];
  const tenth = Math.ceil(strokes.length / 10);
  for (let from = 0; from < strokes.length; from += tenth) {
    await page.evaluate(
      (json) => {
        const part = JSON.parse(json);
        for (let at = 0; at < part.length; at += 1000) keyprint.feed(part.slice(at, at + 1000));
      },
      JSON.stringify(strokes.slice(from, from + tenth)),
    );
    const profile = await page.evaluate(async () => (await keyprint.export()).length);
    await page.evaluate(() => assessments.splice(0).length);
    await session.send("HeapProfiler.collectGarbage");
    const wasm = await page.evaluate(
      async () => (await (await import("/sdk/engine.js")).default()).memory.buffer.byteLength,
    );
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    const { keys } = await host.getAssessment(page);
    rows.push({ keys, "wasm kB": kB(wasm), "script heap kB": kB(usedSize), "profile kB": kB(profile) });
  }
  console.table(rows);
}

download();
const [typist] = simulate({ users: 1, keys: FED_KEYS + 2 * TYPED_KEYS });
const server = await serve(host.HOST_MOUNTS, { headers: host.ISOLATION_HEADERS });
const browser = await launchChromium();
const page = await browser.newPage();
await page.addInitScript(timeEachKey);
await page.goto(server.url);
await host.loadSdk(page);
console.log("The typist is simulated.");
await mainThread(page, typist.slice(0, TYPED_KEYS));
await memory(page, typist.slice(TYPED_KEYS, -TYPED_KEYS));
await mainThread(page, typist.slice(-TYPED_KEYS));
await browser.close();
server.close();
