// The tarball from `npm pack`, used as developers would use it.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { publint } from "publint";
import * as vite from "vite";
import { root, serve } from "../../scripts/static-server.mjs";
import { useBrowser } from "./support/browser.mjs";
import { assertMainJob, createTemporaryDirectory, install, run } from "./support/consumers.mjs";
import { selectOwnerAndImpostor } from "./support/typists.mjs";

const directory = createTemporaryDirectory();
const packed = run(root, "npm", "pack", "--ignore-scripts", "--silent", "--pack-destination", directory);
const tarball = join(directory, packed.trim().split("\n").at(-1));
install(directory, "--offline", "--ignore-scripts", tarball);
for (const name of ["react", "react-dom"])
  symlinkSync(join(root, "node_modules", name), join(directory, "node_modules", name));

const { open } = useBrowser({ "/": directory });
const typists = selectOwnerAndImpostor();
const viteOptions = (project) => ({ root: join(directory, project), base: "./", configFile: false, logLevel: "error" });

async function openWithPolicy(t, policy) {
  const server = await serve({ "/": directory }, { headers: { "Content-Security-Policy": policy } });
  t.after(server.close);
  return open(t, `${server.url}plain/`);
}

test("publint finds nothing", async () => {
  const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer }, strict: true });
  assert.deepEqual(messages, []);
});

test("the tarball has every file that its scripts name, and they run there", () => {
  const packageDirectory = join(directory, "node_modules/keyprint");
  const { scripts } = JSON.parse(readFileSync(join(packageDirectory, "package.json"), "utf8"));
  for (const name of Object.keys(scripts)) assert.equal(run(packageDirectory, "npm", "run", "--silent", name), "");
});

test("a plain module script works under a strict content security policy", async (t) => {
  const policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; require-trusted-types-for 'script'";
  await assertMainJob(await openWithPolicy(t, policy), typists);
});

test("a policy that forbids WebAssembly gives an error that names the directive", async (t) => {
  const page = await openWithPolicy(t, "default-src 'self'");
  assert.match(await page.textContent("output:not(:empty)"), /^wasm-blocked: .*'wasm-unsafe-eval'/);
});

test("importing fetches no WebAssembly, a wrong address is named, and an address or bytes can be given", async (t) => {
  const sdk = "/node_modules/keyprint/sdk/dist";
  for (const source of [`"${sdk}/engine.wasm"`, `await (await fetch("${sdk}/engine.wasm")).arrayBuffer()`]) {
    const page = await open(t, "package.json");
    const [fetched, error, state] = await page.evaluate(`import("${sdk}/index.js").then(async ({ load }) => [
      performance.getEntriesByType("resource").some(({ name }) => name.endsWith(".wasm")),
      await load({ user: "u", wasm: "/moved.wasm" }).catch(({ code, message }) => code + message),
      (await load({ user: "u", wasm: ${source} })).assessment().state,
    ])`);
    assert.deepEqual([fetched, state], [false, "unenrolled"]);
    assert.match(error, /^wasm-unavailable.*moved\.wasm/);
  }
});

test("a production build by Vite works with no configuration", async (t) => {
  await vite.build(viteOptions("vite"));
  await assertMainJob(await open(t, "vite/dist/"), typists);
});

for (const [project, name] of Object.entries({ vite: "a script", react: "a React component in strict mode" })) {
  test(`${name} works on Vite's development server with no configuration`, async (t) => {
    // Building sets this to "production" for the whole process, which would switch strict mode off.
    process.env.NODE_ENV = "development";
    const cacheDir = join(directory, project, "node_modules/.vite");
    const server = await vite.createServer({
      ...viteOptions(project),
      cacheDir,
      server: { host: "127.0.0.1", port: 0 },
    });
    t.after(() => server.close());
    await server.listen();
    await assertMainJob(await open(t, server.resolvedUrls.local[0]), typists);
  });
}

test("a component that imports the package renders on a server", async () => {
  await vite.build({ ...viteOptions("react"), build: { ssr: "server.jsx" } });
  assert.match(run(directory, process.execPath, "react/dist/server.js"), /<output>loading<\/output>/);
});

test("Node scores recorded strokes, and exits", () => {
  const [owner, impostor] = typists;
  for (const [typist, expected] of [
    [owner, "match"],
    [impostor, "mismatch"],
  ]) {
    writeFileSync(
      join(directory, "keys.json"),
      JSON.stringify({ enrol: owner.slice(0, 250), probe: typist.slice(250, 400) }),
    );
    const { match, state, reasons } = JSON.parse(run(directory, process.execPath, "node/main.js", "keys.json"));
    assert.deepEqual([match, state, reasons], [typist === owner, expected, []]);
  }
});

test("the types serve a strict TypeScript project", () => {
  const flags = ["--noEmit", "--strict", "--target", "es2022", "--module", "nodenext"];
  assert.equal(run(directory, join(root, "node_modules/.bin/tsc"), ...flags, "typescript/main.ts"), "");
});
