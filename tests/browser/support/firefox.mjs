// Firefox, and the replay of recorded typing in it.
import { launch } from "puppeteer-core";
import { serve } from "../../../scripts/static-server.mjs";
import { findExecutable, TIMEOUT_MS } from "./browser.mjs";
import { getKeyValue, toKeyEvents } from "./typists.mjs";

/** WebDriver sends trusted keys but can't set their times, so the page's events read recorded times from a list. */
function installRecordedClock() {
  let now = 0;
  globalThis.eventTimes = [];
  for (const type of ["keydown", "keyup"]) addEventListener(type, () => (now = eventTimes.shift()), { capture: true });
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
}

/** Starts Firefox and a server of `mounts` for the test `t`. Returns a function that opens a page with empty storage. */
export async function launchFirefox(t, mounts) {
  const server = await serve(mounts);
  t.after(server.close);
  const executablePath = process.env.FIREFOX ?? findExecutable("firefox-esr");
  const browser = await launch({ browser: "firefox", executablePath, timeout: TIMEOUT_MS });
  t.after(() => browser.close());
  return async () => {
    const page = await (await browser.createBrowserContext()).newPage();
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.evaluateOnNewDocument(installRecordedClock);
    await page.goto(server.url);
    return page;
  };
}

/** Types recorded `strokes` into the focused element, with their exact timings. WebDriver has no Caps Lock. */
export async function replayInFirefox(page, strokes) {
  const events = toKeyEvents(strokes.filter(({ key }) => key !== "CapsLock"));
  await page.evaluate(
    (times) => eventTimes.splice(0, Infinity, ...times),
    events.map(({ at }) => at),
  );
  for (const { type, code } of events) await page.keyboard[type === "keyDown" ? "down" : "up"](getKeyValue(code));
}
