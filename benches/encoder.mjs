// The default encoder beside ONNX Runtime Web in Chromium: the same weights and inputs, one thread each.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { serve } from "../scripts/static-server.mjs";
import { launchChromium } from "../tests/browser/support/browser.mjs";
import { HOST_MOUNTS, ISOLATION_HEADERS } from "../tests/browser/support/host.mjs";
import { simulate } from "../tests/browser/support/typists.mjs";

// biome-ignore format: pairs of samples and keys
const SHAPES = [[1, 20], [1, 50], [1, 200], [16, 50], [256, 50]];
const { CARGO_TARGET_DIR: target, PROFILE: profile } = process.env;
const built = `${target}/bench`;

const run = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
function compared(times) {
  const [peer, ours] = [0, 1].map((side) => median(times.map((pair) => pair[side])));
  return { "ONNX Runtime Web ms": +peer.toFixed(3), "Keyprint ms": +ours.toFixed(3), ratio: +(peer / ours).toFixed(1) };
}

const cargo = `build --locked --profile ${profile} --target wasm32-unknown-unknown -p keyprint-www -p keyprint-sdk`;
run("cargo", ...cargo.split(" "), "--example", "time_encoder");
const wasm = `${target}/wasm32-unknown-unknown/${profile}/examples/time_encoder.wasm`;
run("wasm-bindgen", "--target", "web", "--out-dir", built, wasm);
run("wasm-opt", "-O3", `${built}/time_encoder_bg.wasm`, "-o", `${built}/time_encoder_bg.wasm`);
run("python", "benches/support/export_onnx.py", `${built}/encoder.onnx`);

const ort = "benches/node_modules/onnxruntime-web/dist";
const server = await serve(
  { ...HOST_MOUNTS, "/ort/": ort, "/built/": built, "/bench/": "benches/support" },
  { headers: ISOLATION_HEADERS },
);

/** Calls a function of the page's script in a new browser, so that nothing is cached or compiled yet. */
async function inBrowser(name, ...args) {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(`${server.url}bench/encoder-page.js`);
  const result = await page.evaluate(
    async ([name, args]) => (await import(location.href))[name](...args),
    [name, args],
  );
  await browser.close();
  return result;
}

const [strokes] = simulate({ users: 1, keys: 14_000, seed: 7 });
const { results, features } = await inBrowser("encode", strokes, SHAPES);
console.log("Encoding a simulated typist. Keyprint's times include its features, and the peer's do not.");
console.table(results.map(({ samples, keys, times }) => ({ samples, keys, ...compared(times) })));
const difference = Math.max(...results.map((result) => result.difference));
console.log(`The embeddings differ by at most ${(100 * difference).toFixed(2)}% of their length.`);
assert.ok(difference < 0.01);

const loads = [];
const firstScore = (runtime) => inBrowser("firstScore", runtime, strokes.slice(0, 300), features);
for (let turn = 0; turn < 5; turn++) loads.push([await firstScore("peer"), await firstScore("ours")]);
console.log("From load to first score, over loopback:");
console.table([compared(loads)]);
server.close();
