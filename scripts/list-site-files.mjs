// Writes the list of files that the service worker keeps. The digest in it makes browsers take up a new build.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [site] = process.argv.slice(2);
const files = readdirSync(site, { recursive: true })
  .filter((file) => /\.(html|css|js|svg|wasm)$/.test(file) && statSync(join(site, file)).isFile())
  .sort();
const digest = files.reduce((hash, file) => hash.update(readFileSync(join(site, file))), createHash("sha256"));
const build = { digest: digest.digest("hex"), files };
writeFileSync(join(site, "offline-files.js"), `self.build = ${JSON.stringify(build)};\n`);
