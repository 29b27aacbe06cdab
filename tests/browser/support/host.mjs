// A page that embeds the built SDK, and what tests do with it.
import { useBrowser } from "./browser.mjs";

export const HOST_MOUNTS = { "/": "tests/browser/support/host", "/sdk/": "sdk/dist" };

/** An isolated page's clock has steps of microseconds, so replayed timings arrive all but exactly. */
export const ISOLATION_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export const ENROLMENT_KEYS = 250;

/** Gives a test file `open(t, options)`, which opens the host page with `keyprint` loaded and watching. */
export function useHost() {
  const { open } = useBrowser(HOST_MOUNTS, { headers: ISOLATION_HEADERS });
  return async (t, { beforeLoad, ...options } = {}) => loadSdk(await open(t, "", { beforeLoad }), options);
}

export async function loadSdk(page, options) {
  await page.evaluate((options) => loadSdk(options), options);
  return page;
}

export async function reload(page, options) {
  await page.reload();
  return loadSdk(page, options);
}

/** Reloads with the stored profile and no session. */
export async function startNewSession(page, options) {
  await page.evaluate(async () => {
    await keyprint.vouch();
    await keyprint.export();
    keyprint.dispose();
    localStorage.clear();
  });
  return reload(page, options);
}

export async function openTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return loadSdk(tab);
}

export const getAssessment = (page) => page.evaluate(() => keyprint.assessment());
export const getState = async (page) => (await getAssessment(page)).state;
export const getReportedStates = (page) => page.evaluate(() => assessments.map(({ state }) => state));
export const feed = (page, strokes) => page.evaluate((strokes) => keyprint.feed(strokes), strokes);

/** The exported bytes. Exporting also waits until all that was learned is stored. */
export const exportProfile = (page) => page.evaluate(async () => [...(await keyprint.export())]);
export const importProfileBytes = (page, bytes) =>
  page.evaluate((value) => keyprint.import(Uint8Array.from(value)), [...bytes]);

/** The owner's stored bytes, if there are any. */
export const readStoredProfile = (page) =>
  page.evaluate(async () => {
    const record = await requestFromStore((store) => store.get("owner"));
    return record && [...record.profile];
  });

/** Enrols on a typist's first keys, and returns the profile once it is stored. */
export async function enrol(page, strokes) {
  await page.evaluate(() => keyprint.enrol());
  await feed(page, strokes.slice(0, ENROLMENT_KEYS));
  return exportProfile(page);
}
