// Recorded typists, and their replay in a browser.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../../scripts/static-server.mjs";

/** Runs the built `keyprint` command, and returns its standard output. */
export function runCommand(...args) {
  const program = process.env.KEYPRINT ?? join(root, "target/release/keyprint");
  return execFileSync(program, args.map(String), { encoding: "utf8", maxBuffer: Infinity, stdio: "pipe" });
}

/** Reads a plain CSV whose keys are codes, as one array of `{ session, key, press, release }` for each user. */
export function parseTypists(csv) {
  const users = new Map();
  for (const line of csv.trim().split("\n").slice(1)) {
    const [user, session, key, press, release] = line.split(",");
    if (!users.has(user)) users.set(user, []);
    users.get(user).push({ session, key, press: Number(press), release: release ? Number(release) : undefined });
  }
  return [...users.values()];
}

/** Writes `{ user: strokes }` as a plain CSV, with one session for each user. */
export function toCsv(typists) {
  const rows = Object.entries(typists).flatMap(([user, strokes]) =>
    strokes.map(({ key, press, release }) => [user, 1, key, press, release].join()),
  );
  return ["user,session,key,press_ms,release_ms", ...rows, ""].join("\n");
}

/** Generated typists, the same for the same arguments. */
export function simulate({ users = 2, keys = 1000, seed = 1, likeness = 0.5 } = {}) {
  const flags = Object.entries({ users, keys, seed, likeness, sessions: 1 }).map(
    ([name, value]) => `--${name}=${value}`,
  );
  return parseTypists(runCommand("simulate", ...flags));
}

// biome-ignore format: a table
const PUNCTUATION = {
  Space: " ", Period: ".", Comma: ",", Quote: "'", Semicolon: ";", Slash: "/", Minus: "-", Equal: "=",
  BracketLeft: "[", BracketRight: "]", Backslash: "\\", Backquote: "`", Other: "§",
};

/** The `KeyboardEvent.key` that a code gives on a US layout. */
export const getKeyValue = (code) =>
  PUNCTUATION[code] ??
  /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ??
  code.replace(/^(Shift|Control|Alt|Meta).*/, "$1");

/** Strokes that type `text`, of lower-case letters and spaces, in the rhythm of `strokes`. */
export const replaceText = (strokes, text) =>
  [...text].map((letter, i) => ({ ...strokes[i], key: letter === " " ? "Space" : `Key${letter.toUpperCase()}` }));

/** The presses and releases of strokes, as `{ type, code, at }` in time order. Tab would move the focus: it is left out. */
export function toKeyEvents(strokes) {
  return strokes
    .filter(({ key }) => key !== "Tab")
    .flatMap(({ key: code, press, release }) => [
      { type: "keyDown", code, at: press },
      { type: "keyUp", code, at: release },
    ])
    .filter(({ at }) => at !== undefined)
    .sort((a, b) => a.at - b.at);
}

const keyboards = new WeakMap();

/**
 * Sends trusted key events to Chromium's focused element, each stamped with its exact time, without waiting that
 * time out. Any field of the protocol's `Input.dispatchKeyEvent` may be given. The first event is stamped `pause`
 * milliseconds after the last one sent to this page.
 */
export async function sendKeys(page, events, { pause = 1000 } = {}) {
  if (!keyboards.has(page)) keyboards.set(page, { session: await page.context().newCDPSession(page), last: 0 });
  const keyboard = keyboards.get(page);
  const origin = await page.evaluate(() => performance.timeOrigin);
  const shift = Math.max(keyboard.last, Math.ceil(origin)) + pause - events[0].at;
  keyboard.last = shift + events.at(-1).at;
  // Events arrive in order. Waiting for each would cost a painted frame for every key.
  const sent = events.map(({ at, code, key = getKeyValue(code), ...rest }) => {
    const text = rest.type === "keyDown" && key.length === 1 ? key : undefined;
    const windowsVirtualKeyCode = code === "Backspace" ? 8 : undefined;
    const event = { code: code === "Other" ? "IntlBackslash" : code, key, text, windowsVirtualKeyCode, ...rest };
    return keyboard.session.send("Input.dispatchKeyEvent", { ...event, timestamp: (shift + at) / 1000 });
  });
  await Promise.all(sent);
}

/** Types recorded strokes into the focused element, with their exact timings. */
export const replay = (page, strokes, options) => sendKeys(page, toKeyEvents(strokes), options);

/** The rows that `keyprint score` gives for two sets of `{ user: strokes }`. */
export function scoreWithCommand(enrolments, probes) {
  const directory = mkdtempSync(join(tmpdir(), "keyprint-"));
  try {
    const [enrol, probe] = ["enrol.csv", "probe.csv"].map((name) => join(directory, name));
    writeFileSync(enrol, toCsv(enrolments));
    writeFileSync(probe, toCsv(probes));
    return JSON.parse(runCommand("score", "--enrol", enrol, "--probe", probe, "--format", "json"));
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/**
 * The two of a dozen generated typists whom the shipped model tells apart most clearly, so that tests of the plumbing
 * outlive a change of model. How often it errs is for `./x accuracy` to say.
 */
export function selectOwnerAndImpostor(keys = 1500) {
  const typists = simulate({ users: 12, keys: 1500, likeness: 0 });
  const cut = (from, to) => Object.fromEntries(typists.map((strokes, at) => [`t${at}`, strokes.slice(from, to)]));
  const enrolments = cut(0, 250);
  const rows = [0, 50, 250, 300, 350, 450, 550, 650].flatMap((from) =>
    scoreWithCommand(enrolments, cut(from, from + 50)),
  );
  const scores = (owner, typist) =>
    rows.filter(({ claimed, user }) => claimed === `t${owner}` && user === `t${typist}`).map(({ score }) => score);
  const pairs = typists.flatMap((_, owner) =>
    typists.map((_, impostor) => {
      const margin = Math.min(...scores(owner, owner), ...scores(owner, impostor).map((score) => -score));
      return { pair: [owner, impostor], margin };
    }),
  );
  const [{ pair }] = pairs.sort((a, b) => b.margin - a.margin);
  return pair.map((at) => typists[at].slice(0, keys));
}
