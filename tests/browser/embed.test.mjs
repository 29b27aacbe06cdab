import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support/browser.mjs";
import { replay, selectOwnerAndImpostor } from "./support/typists.mjs";

const { open } = useBrowser();

test("the mock mailbox asks for a second factor when the typist changes, and the code lets work go on", async (t) => {
  const [owner, impostor] = selectOwnerAndImpostor();
  const page = await open(t, "#embed");
  const told = async () => JSON.parse(await page.textContent("#embed-assessment"));
  await page.click("#embed-sign-in");
  await replay(page, owner.slice(0, 400));
  assert.equal((await told()).state, "match");
  await page.click("#embed-send");
  assert.match(await page.textContent("#embed-status"), /Sent/);

  await page.focus("#embed-mail textarea");
  await replay(page, impostor.slice(0, 120));
  assert.ok(await page.isVisible("#embed-challenge"));
  await page.fill("#embed-challenge input", "246810");
  await page.keyboard.press("Enter");
  await page.waitForSelector("#embed-challenge", { state: "hidden" });
  assert.notEqual((await told()).state, "mismatch");

  await page.click("#embed-forget");
  await page.waitForSelector("#embed-sign-in");
  assert.equal((await told()).state, "unenrolled");
});
