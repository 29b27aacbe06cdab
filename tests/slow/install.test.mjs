// Installs from source, as users would, outside the checkout.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/static-server.mjs";
import { useBrowser } from "../browser/support/browser.mjs";
import { assertMainJob, createTemporaryDirectory, install, run } from "../browser/support/consumers.mjs";
import { selectOwnerAndImpostor, toCsv } from "../browser/support/typists.mjs";

const project = createTemporaryDirectory();
const { open } = useBrowser({ "/": project });
const [owner, impostor] = selectOwnerAndImpostor();

// A repository of the files as they are now, committed or not.
const repository = createTemporaryDirectory();
for (const file of run(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")) {
  if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
}
const git = (...args) => run(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", ...args);
git("init");
git("add", "--all");
git("commit", "--no-verify", "--no-gpg-sign", "--message", "A snapshot");
const url = pathToFileURL(repository).href;

/** Both installs share their unoptimised dependencies, which is what keeps this test to minutes. */
function assertCommandInstalls(...source) {
  const directory = createTemporaryDirectory();
  const target = join(process.env.CARGO_TARGET_DIR, "install");
  const options = ["--debug", "--config", "profile.dev.debug=false", "--target-dir", target, "--root", directory];
  run(directory, "cargo", "install", ...options, ...source);
  writeFileSync(join(directory, "enrol.csv"), toCsv({ owner: owner.slice(0, 250) }));
  writeFileSync(
    join(directory, "probe.csv"),
    toCsv({ owner: owner.slice(250, 400), impostor: impostor.slice(0, 150) }),
  );
  const scores = run(
    directory,
    "bin/keyprint",
    "score",
    "--enrol",
    "enrol.csv",
    "--probe",
    "probe.csv",
    "--format",
    "csv",
  );
  assert.match(scores, /^owner,owner,1,[^,]+,true/m);
  assert.match(scores, /^owner,impostor,1,[^,]+,false/m);
}

test("the npm package installs from a git URL and runs the main job", async (t) => {
  install(project, "--allow-git=all", `git+${url}`);
  await assertMainJob(await open(t, "plain/"), [owner, impostor]);
});

test("the command installs from a git URL and scores a file", () => {
  assertCommandInstalls("--locked", "--git", url, "keyprint-cli");
});

test("the command installs from its packaged crate and scores a file", () => {
  const directory = createTemporaryDirectory();
  run(repository, "cargo", "package", "--no-verify", "-p", "keyprint", "-p", "keyprint-cli", "--target-dir", directory);
  const crates = readdirSync(join(directory, "package")).filter((name) => name.endsWith(".crate"));
  for (const crate of crates) run(directory, "tar", "-xzf", join("package", crate));
  const [library, command] = crates.toSorted().map((crate) => join(directory, crate.replace(/\.crate$/, "")));
  // The packaged library stands in for the one that a registry would serve.
  assertCommandInstalls("--locked", "--path", command, "--config", `patch.crates-io.keyprint.path="${library}"`);
});
