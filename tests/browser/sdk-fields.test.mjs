// Which fields are listened to, and what is kept of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as host from "./support/host.mjs";
import { replaceText, replay, selectOwnerAndImpostor } from "./support/typists.mjs";

const open = host.useHost();
const [owner] = selectOwnerAndImpostor();

const appendHtml = (page, html) =>
  page.evaluate((html) => document.forms[0].insertAdjacentHTML("beforeend", html), html);

/** Types four keys into a field, and says how many the SDK saw. */
async function countCapturedKeys(page, field) {
  const before = (await host.getAssessment(page)).keys;
  await field.pressSequentially("1234");
  return (await host.getAssessment(page)).keys - before;
}

test("text fields added later are listened to, contenteditable and shadow trees included", async (t) => {
  const page = await open(t);
  await appendHtml(page, `<input class=f><input class=f type=email name=cc><div class=f contenteditable></div><p></p>`);
  await page.evaluate(() => {
    document.querySelector("p").attachShadow({ mode: "open" }).innerHTML = "<textarea class=f></textarea>";
    document.querySelector("input").addEventListener("keydown", (event) => event.stopPropagation());
  });
  for (let index = 0; index < 4; index++) assert.equal(await countCapturedKeys(page, page.locator(".f").nth(index)), 4);
  assert.equal(await countCapturedKeys(page, page.locator("#outside")), 0);
});

test("overlapping watches count each key once, and stopping one leaves the other", async (t) => {
  const page = await open(t);
  const field = page.locator("textarea");
  await field.evaluate((field) => {
    globalThis.stopField = keyprint.watch(field);
  });
  assert.equal(await countCapturedKeys(page, field), 4);
  await page.evaluate(() => [stopWatching(), stopWatching()]);
  assert.equal(await countCapturedKeys(page, field), 4);
  await page.evaluate(() => stopField());
  assert.equal(await countCapturedKeys(page, field), 0);
});

test("password, card and one-time-code fields are never listened to, even when watched directly", async (t) => {
  const page = await open(t);
  const secrets = [
    "<input type=PASSWORD>",
    "<input autocomplete=current-password>",
    "<input autocomplete='billing cc-number'>",
    "<input autocomplete=cc-csc type=tel>",
    "<input autocomplete=one-time-code>",
    "<input name=cardNumber>",
    "<input id=otp>",
    "<input placeholder='Your password'>",
    "<input aria-label='Card number'>",
    "<div data-keyprint-ignore><input></div>",
    "<input style='-webkit-text-security: disc'>",
    "<label>Password <input></label>",
    "<label for=field-1>Your PIN</label><input id=field-1>",
    "<span id=label-2>Card number</span><input aria-labelledby=label-2>",
  ];
  for (const html of secrets) {
    await appendHtml(page, html);
    const field = page.locator("form input").last();
    await field.evaluate((field) => void keyprint.watch(field));
    assert.equal(await countCapturedKeys(page, field), 0, html);
    await field.fill("filled in");
  }
  assert.deepEqual(await page.evaluate(() => assessments), []);
});

test("data-keyprint-ignore covers shadow trees, from their host or from any ancestor", async (t) => {
  const page = await open(t);
  await appendHtml(page, "<p data-keyprint-ignore></p><div data-keyprint-ignore><p></p></div>");
  await page.evaluate(() => {
    for (const element of document.querySelectorAll("p")) {
      const innerHost = element.attachShadow({ mode: "open" }).appendChild(document.createElement("span"));
      innerHost.attachShadow({ mode: "open" }).innerHTML = "<textarea class=f></textarea>";
    }
  });
  for (const field of await page.locator(".f").all()) {
    await field.evaluate((field) => void keyprint.watch(field));
    assert.equal(await countCapturedKeys(page, field), 0);
  }
  assert.equal(await page.locator(".f").count(), 2);
});

test("a field that CSS masked stays ignored once it is shown", async (t) => {
  const page = await open(t);
  await appendHtml(page, "<p><input style='-webkit-text-security: disc'><button type=button>Show</button></p>");
  await page.locator("button").evaluate((button) => {
    button.onclick = () => button.previousSibling.removeAttribute("style");
  });
  await page.click("button");
  assert.equal(await countCapturedKeys(page, page.locator("form input")), 0);
});

test("a password stays ignored after 'show password', however the page does it", async (t) => {
  const page = await open(t);
  await appendHtml(page, "<input type=password class=retyped><input type=password name=k class=swapped><p></p>");
  await page.evaluate(() => {
    const shadow = document.querySelector("p").attachShadow({ mode: "open" });
    shadow.innerHTML = "<input type=password class=shadowed><button type=button>Show</button>";
    shadow.lastChild.onclick = () => shadow.firstChild.removeAttribute("type");
    document.querySelector(".retyped").type = "text";
  });
  await page.click("button");
  await page.focus(".swapped");
  await page.evaluate(() => {
    document.querySelector(".swapped").outerHTML = "<input name=k class=swapped>";
  });
  for (const field of [".retyped", ".swapped", ".shadowed"]) {
    assert.equal(await countCapturedKeys(page, page.locator(field)), 0, field);
  }
});

test("a known phrase shows in no assessment, error, log line, request, stored record or export", async (t) => {
  const logged = [];
  const page = await open(t, { beforeLoad: (page) => page.on("console", (line) => logged.push(line.text())) });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const phrase = "my quixotic zebra vaults over the hedge at dawn by ";
  await page.evaluate(() => keyprint.enrol());
  await page.evaluate((place) => keyprint.setContext({ place }), phrase);
  await replay(page, replaceText(owner, phrase.repeat(6)));
  assert.equal((await host.getAssessment(page)).progress, 1);

  const profiles = [await host.exportProfile(page), await host.readStoredProfile(page)].map((bytes) =>
    Buffer.from(bytes),
  );
  const reported = await page.evaluate(async (phrase) => {
    const errors = [
      await captureError(() => keyprint.import(new TextEncoder().encode(phrase))),
      await captureError(() => keyprint.feed([{ key: "a", press: phrase }])),
    ];
    const record = await requestFromStore((store) => store.get("owner"));
    const elsewhere = [{ ...localStorage }, { ...sessionStorage }, document.cookie, await indexedDB.databases()];
    return JSON.stringify([assessments, errors, { ...record, profile: null }, elsewhere]);
  }, phrase);

  const session = Buffer.from(await page.evaluate(() => localStorage.getItem("keyprint:session:owner")), "latin1");

  // Letters in order keep their differences under any numbering, whether as text, key codes or indices.
  const steps = (numbers) => `,${numbers.slice(1).map((number, at) => number - numbers[at])},`;
  for (const haystack of [...profiles, session, Buffer.from(reported)]) {
    for (const width of [1, 2, 4, 8]) {
      for (let offset = 0; offset < width; offset++) {
        const found = steps([...haystack].filter((_, at) => at % width === offset));
        for (const word of ["quixotic", "vaults"]) assert.ok(!found.includes(steps([...Buffer.from(word)])), word);
      }
    }
  }
  assert.doesNotMatch(reported, /Key[A-Z]/);
  assert.deepEqual([logged, requests], [[], []]);
});
