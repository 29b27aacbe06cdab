// Using the site as a visitor does.
import { readFile } from "node:fs/promises";
import axe from "axe-core";
import { replay } from "./typists.mjs";

/** Types recorded strokes into the first page's text box. */
export async function type(page, strokes) {
  await page.focus("#typing");
  await replay(page, strokes);
}

export const verdict = (page) => page.getAttribute("#verdict", "data-state");

/** Clicks a button, and gives the name and the bytes of the file that it saves. */
export async function save(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** The first page's stored profile as an array of bytes, or null. Given `bytes`, it stores those first. */
export const storedProfile = (page, bytes) =>
  page.evaluate(async (bytes) => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await result(indexedDB.open("keyprint"));
    const store = database.transaction("profiles", "readwrite").objectStore("profiles");
    if (bytes) store.put({ lineage: 1, profile: new Uint8Array(bytes) }, "visitor");
    const record = await result(store.get("visitor"));
    await new Promise((resolve) => store.transaction.addEventListener("complete", resolve));
    database.close();
    return record ? [...record.profile] : null;
  }, bytes);

/** Exports the first page's profile, which waits until all that has been learned is stored. */
export const exportProfile = async (page) =>
  (await save(page, page.getByRole("button", { name: "Export", exact: true }))).bytes;

/** Follows the navigation to a page, and waits until it has started. */
export async function visit(page, view) {
  await page.click(`nav a[data-view=${view}]`);
  await page.waitForSelector(`#${view}-page h1`);
}

/** What axe finds wrong with the page as it is now. */
export async function violations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}
