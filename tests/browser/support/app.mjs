// A multi-page app that runs the quick start on each page, for Playwright and Puppeteer alike.

export const APP_MOUNTS = { "/": "tests/browser/support/app", "/sdk/": "sdk/dist" };
export const KEYS_PER_PAGE = 25;

export async function waitUntilLoaded(page) {
  await page.waitForFunction(() => globalThis.keyprint !== undefined, { polling: 10 });
  await page.focus("textarea");
}

/** Submits the form straight away, with no time for pending writes, and waits for the next page. */
export async function goToNextPage(page) {
  await Promise.all([page.waitForNavigation(), page.evaluate(() => document.forms[0].submit())]);
  await waitUntilLoaded(page);
}

/**
 * Types `strokes` with `replay`, a page at a time, until a page ends in `expectedState`. Returns the number of keys
 * that took, or `Infinity`.
 */
export async function typeUntilState(page, replay, strokes, expectedState) {
  for (let offset = 0; offset < strokes.length; offset += KEYS_PER_PAGE) {
    await replay(page, strokes.slice(offset, offset + KEYS_PER_PAGE));
    await goToNextPage(page);
    if ((await page.evaluate(() => keyprint.assessment().state)) === expectedState) return offset + KEYS_PER_PAGE;
  }
  return Infinity;
}

/** Enrols `owner`, lets them type on, and lets `impostor` take over. Returns the number of keys that each step took. */
export async function runTakeover(page, replay, owner, impostor) {
  await waitUntilLoaded(page);
  return {
    enrolment: await typeUntilState(page, replay, owner.slice(0, 400), "undecided"),
    match: await typeUntilState(page, replay, owner.slice(400, 700), "match"),
    mismatch: await typeUntilState(page, replay, impostor.slice(400, 700), "mismatch"),
  };
}
