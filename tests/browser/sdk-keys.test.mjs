// What browsers do to key events, in a real one.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as host from "./support/host.mjs";
import { getKeyValue, replay, selectOwnerAndImpostor, sendKeys, toKeyEvents } from "./support/typists.mjs";

const open = host.useHost();
const [owner] = selectOwnerAndImpostor();
/** Few enough keys that the evidence has not reached its ceiling, where a wrong timing would not show. */
const probe = owner.slice(250, 265);
const [CTRL, ALT, META, SHIFT] = [2, 1, 4, 8];

async function openEnrolled(t) {
  const page = await open(t);
  await host.enrol(page, owner);
  return host.startNewSession(page);
}

/** Sends what a browser makes of `probe`, and checks that it is judged as the recording itself is. */
async function assertOrdinaryTyping(t, events) {
  const page = await openEnrolled(t);
  await host.feed(page, probe);
  const expected = await host.getAssessment(page);
  assert.notEqual(expected.evidence, 0);
  await sendKeys(
    await host.startNewSession(page),
    events.toSorted((a, b) => a.at - b.at),
  );
  const { keys, reasons, evidence } = await host.getAssessment(page);
  assert.deepEqual([keys, reasons], [expected.keys, expected.reasons]);
  assert.ok(Math.abs(evidence - expected.evidence) < 0.02, `${evidence} is not ${expected.evidence}`);
}

const createKeyPress = (code, at, more) => [
  { type: "keyDown", code, at, ...more },
  { type: "keyUp", code, at: at + 80, ...more },
];

test("typed keys give the evidence of their recording, overlaps included", (t) => {
  probe[3].release = Math.max(probe[3].release, probe[4].press + 20);
  return assertOrdinaryTyping(t, toKeyEvents(probe));
});

test("a letter that comes up in another case is paired by its code", (t) => {
  const shifted = toKeyEvents(probe).flatMap((event) => {
    if (event.type !== "keyDown" || !event.code.startsWith("Key")) return [event];
    const shift = (type, by) => ({ type, code: "ShiftLeft", at: event.at + by });
    return [shift("keyDown", -2), { ...event, key: event.code[3], modifiers: SHIFT }, shift("keyUp", 2)];
  });
  return assertOrdinaryTyping(t, shifted);
});

test("a held key is one stroke, whatever its repeat flag says", (t) => {
  const alone = probe.filter(({ release }, at) => release < probe[at + 1]?.press);
  const repeats = alone.map(({ key, press }, at) => ({
    type: "keyDown",
    code: key,
    at: press + 9,
    autoRepeat: at > 1,
  }));
  assert.ok(repeats.length > 2);
  return assertOrdinaryTyping(t, [...toKeyEvents(probe), ...repeats]);
});

test("a Cyrillic layout is ordinary typing", (t) => {
  const cyrillic = (code) =>
    code.startsWith("Key") ? String.fromCodePoint(0x3ef + code.charCodeAt(3)) : getKeyValue(code);
  return assertOrdinaryTyping(
    t,
    toKeyEvents(probe).map((event) => ({ ...event, key: cyrillic(event.code) })),
  );
});

test("an input method that names its physical keys is ordinary typing", async (t) => {
  const page = await open(t);
  const session = await page.context().newCDPSession(page);
  for (const [code, text] of Object.entries({ KeyN: "ｎ", KeyI: "に", KeyH: "にｈ", KeyO: "にほ" })) {
    const [down, up] = createKeyPress(code, 0, { key: "Process", windowsVirtualKeyCode: 229 });
    await sendKeys(page, [down], { pause: 100 });
    await session.send("Input.imeSetComposition", { text, selectionStart: 0, selectionEnd: 0 });
    await sendKeys(page, [up], { pause: 80 });
  }
  await session.send("Input.insertText", { text: "日本" });
  const { keys, reasons } = await host.getAssessment(page);
  assert.deepEqual([keys, reasons], [4, []]);
});

test("an input method that hides its keys is undecided, with a reason", async (t) => {
  const page = await openEnrolled(t);
  await host.feed(page, owner.slice(250, 400));
  const session = await page.context().newCDPSession(page);
  await session.send("Input.imeSetComposition", { text: "に", selectionStart: 0, selectionEnd: 0 });
  const { state, reasons } = await host.getAssessment(page);
  assert.deepEqual([state, reasons[0]], ["undecided", "input-method"]);
});

test("a key held as the focus leaves holds back no other", async (t) => {
  const page = await open(t);
  await sendKeys(page, [{ type: "keyDown", code: "KeyA", at: 0 }]);
  await page.focus("#outside");
  await page.focus("textarea");
  await sendKeys(page, [...createKeyPress("KeyA", 0), ...createKeyPress("KeyB", 200)]);
  assert.equal((await host.getAssessment(page)).keys, 3);
});

test("shortcuts and Caps Lock are no strokes, and AltGr and dead keys are", async (t) => {
  const page = await open(t);
  await sendKeys(page, [
    { type: "keyDown", code: "MetaLeft", at: 0, modifiers: META },
    { type: "keyDown", code: "KeyJ", at: 100, modifiers: META },
    { type: "keyUp", code: "MetaLeft", at: 300 },
    { type: "keyDown", code: "CapsLock", at: 500 },
    ...createKeyPress("KeyQ", 700, { modifiers: CTRL }),
  ]);
  assert.equal((await host.getAssessment(page)).keys, 0);
  await sendKeys(page, [
    { type: "keyDown", code: "ControlLeft", at: 0, modifiers: CTRL },
    { type: "keyDown", code: "AltRight", key: "AltGraph", at: 1, modifiers: CTRL | ALT },
    ...createKeyPress("KeyQ", 100, { key: "@", modifiers: CTRL | ALT }),
    { type: "keyUp", code: "ControlLeft", at: 250 },
    { type: "keyUp", code: "AltRight", key: "AltGraph", at: 251 },
    ...createKeyPress("Equal", 400, { key: "Dead" }),
    ...createKeyPress("KeyE", 600, { key: "é" }),
  ]);
  const { keys, reasons } = await host.getAssessment(page);
  assert.deepEqual([keys, reasons], [3, []]);
});

test("autofill's key events, which name no key, are ignored", async (t) => {
  const page = await openEnrolled(t);
  await page.locator("textarea").evaluate((field) => {
    for (const type of ["keydown", "keyup"]) {
      for (const Kind of [Event, KeyboardEvent]) field.dispatchEvent(new Kind(type, { bubbles: true }));
    }
  });
  assert.deepEqual(await page.evaluate(() => assessments), []);
});

test("pasted, dropped, dictated and filled-in text is no evidence, with a reason", async (t) => {
  const page = await openEnrolled(t);
  const inField = (act) => () => page.locator("textarea").evaluate(act);
  const ways = {
    paste: async () => {
      await page.fill("#outside", "copied text");
      for (const key of ["ControlOrMeta+a", "ControlOrMeta+c"]) await page.press("#outside", key);
      await page.press("textarea", "ControlOrMeta+v");
    },
    drop: inField((field) => field.dispatchEvent(new DragEvent("drop"))),
    dictation: () => page.keyboard.insertText("spoken words"),
    autofill: inField((field) => field.dispatchEvent(new Event("input"))),
    command: inField(() => [..."script"].map((letter) => document.execCommand("insertText", false, letter))),
  };
  for (const [way, insert] of Object.entries(ways)) {
    await host.startNewSession(page);
    await insert();
    const { state, keys, evidence, reasons } = await host.getAssessment(page);
    assert.deepEqual([state, keys, evidence, reasons[0]], ["undecided", 0, 0, "pasted-text"], way);
  }
});

test("an input mask that repeats each input event is no filled-in text", async (t) => {
  const page = await open(t);
  await page.locator("textarea").evaluate((field) => {
    field.addEventListener("input", ({ isTrusted }) => isTrusted && field.dispatchEvent(new Event("input")));
  });
  await replay(page, probe);
  assert.deepEqual((await host.getAssessment(page)).reasons, []);
});

test("a soft keyboard enrols from input events, in a gallery of its own", async (t) => {
  const page = await openEnrolled(t);
  const session = await page.context().newCDPSession(page);
  const letters = owner.slice(400).filter(({ key }) => /^Key|^Space/.test(key));
  let word = "";
  async function tap(from, to) {
    for (let at = from; at < to; at++) {
      const hidden = { type: "rawKeyDown", code: "", key: "Unidentified", windowsVirtualKeyCode: 229, at: 0 };
      await sendKeys(page, [hidden], { pause: letters[at + 1].press - letters[at].press });
      const letter = getKeyValue(letters[at + 1].key);
      if (letter === " ") {
        for (const text of [word, " "].filter(Boolean)) await session.send("Input.insertText", { text });
        word = "";
      } else {
        word += letter;
        const end = word.length;
        await session.send("Input.imeSetComposition", { text: word, selectionStart: end, selectionEnd: end });
      }
    }
  }
  await tap(0, 60);
  const { state, keys, evidence, reasons } = await host.getAssessment(page);
  assert.deepEqual([state, keys, evidence, reasons[0]], ["undecided", 60, 0, "other-keyboard"]);
  await page.evaluate(() => keyprint.addKeyboard());
  await tap(60, 320);
  const learned = await host.getAssessment(page);
  assert.deepEqual([learned.state, learned.progress, learned.reasons], ["undecided", 1, ["too-few-keys"]]);
});

test("a clock in steps of 16.7 ms still matches, and one of 100 ms is undecided with a reason", async (t) => {
  const onClock = (step) => {
    const tick = (time) => Math.floor(time / step) * step;
    return owner
      .slice(250, 450)
      .map(({ key, press, release }) => ({ key, press: tick(press), release: tick(release) }));
  };
  const page = await openEnrolled(t);
  await replay(page, onClock(100));
  const { state, reasons } = await host.getAssessment(page);
  assert.deepEqual([state, reasons[0]], ["undecided", "coarse-clock"]);
  await replay(await host.startNewSession(page), onClock(1000 / 60));
  assert.ok((await host.getReportedStates(page)).includes("match"));
});

test("events that a script dispatches are never evidence for the owner", async (t) => {
  const page = await openEnrolled(t);
  await page.locator("textarea").evaluate(
    (field, events) => {
      for (const { type, code, at } of events) {
        const event = new KeyboardEvent(type.toLowerCase(), { code, bubbles: true });
        field.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: at }));
      }
    },
    toKeyEvents(owner.slice(250, 400)),
  );
  const { state, keys, risk, reasons } = await host.getAssessment(page);
  assert.deepEqual([state, keys, reasons[0]], ["undecided", 0, "scripted-events"]);
  assert.ok(risk >= 0.9);
});

test("trusted events from a tool never match when they are regular, or a recording", async (t) => {
  const scripts = {
    "machine-regular": owner.slice(250, 340).map(({ key }, at) => ({ key, press: 150 * at, release: 150 * at + 80 })),
    "replayed-timing": owner.slice(60, 150).map((stroke, at) => ({ ...stroke, press: stroke.press + ((at * 7) % 9) })),
  };
  const page = await openEnrolled(t);
  for (const [reason, strokes] of Object.entries(scripts)) {
    await replay(await host.startNewSession(page), strokes);
    assert.ok((await host.getAssessment(page)).reasons.includes(reason), reason);
    assert.ok(!(await host.getReportedStates(page)).includes("match"), reason);
  }
});
