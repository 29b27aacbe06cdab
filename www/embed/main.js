// A mock mailbox that embeds the built npm package, and asks for a second factor when the typist changes.
import { load } from "../keyprint/index.js";

const STATUS = {
  unenrolled: ["notice", "Nothing is learned until you sign in."],
  enrolling: ["loading", "Learning how you type. Keep writing."],
  undecided: ["notice", "Not sure yet who is typing. Sending now would need a code."],
  match: ["notice", "Recognised. You can send without a code."],
  mismatch: ["error", "Someone else seems to be typing."],
};
const INCONSISTENT = ["error", "Learning stopped: the rhythm changed, as if someone else took over."];
const UNREADABLE = ["error", "The stored profile can't be opened. Choose “Forget me” to start again."];

/** @param {HTMLElement} root */
export async function mount(root) {
  const [keyprint, page] = await Promise.all([load({ user: "demo" }), fetch(new URL("page.html", import.meta.url))]);
  root.innerHTML = await page.text();
  const part = (name) => root.querySelector(`#embed-${name}`);
  const [mail, challenge] = [part("mail"), part("challenge")];
  let stopWatching;

  function say(kind, message) {
    part("status").dataset.kind = kind;
    const line = part("status").querySelector("p");
    if (line.textContent !== message) line.textContent = message;
  }

  function show(assessment = keyprint.assessment()) {
    const { state, reasons, progress } = assessment;
    const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value);
    part("assessment").textContent = JSON.stringify(assessment, rounded, 2);
    part("status").querySelector("progress").value = progress;
    if (reasons.some((reason) => reason.startsWith("profile-"))) say(...UNREADABLE);
    else if (reasons.includes("inconsistent-enrolment")) say(...INCONSISTENT);
    else if (stopWatching || state === "unenrolled") say(...STATUS[state]);
    else say("notice", "Signed out. Your profile is kept in this browser.");
  }

  function setSignedIn(signedIn) {
    stopWatching?.();
    stopWatching = signedIn ? keyprint.watch(mail) : undefined;
    part("fields").disabled = part("send").hidden = !signedIn;
    part("sign-in").hidden = signedIn;
    mail.reset();
    show();
    (signedIn ? mail.elements.message : part("sign-in")).focus();
  }

  function askForSecondFactor() {
    if (challenge.open) return;
    challenge.querySelector("form").reset();
    challenge.showModal();
  }

  function handleState({ state, reasons }) {
    if (!stopWatching) return;
    if (state === "mismatch") askForSecondFactor();
    // An enrolment that has expired goes on, as it would with the next page of an app.
    else if (reasons.includes("enrolment-expired")) keyprint.enrol();
    else if (state === "unenrolled") setSignedIn(false);
  }

  keyprint.addEventListener("assessment", ({ detail }) => show(detail));
  keyprint.addEventListener("statechange", ({ detail }) => handleState(detail));
  part("sign-in").addEventListener("click", async () => {
    await keyprint.enrol();
    setSignedIn(true);
    handleState(keyprint.assessment());
  });
  part("forget").addEventListener("click", () => keyprint.forget().catch(({ message }) => say("error", message)));

  let sending = false;
  function send() {
    mail.reset();
    say("notice", "Sent, or it would have been.");
  }
  mail.addEventListener("submit", (event) => {
    event.preventDefault();
    // Enrolling follows straight on a sign-in or a code. Otherwise only a match is good news.
    sending = !["match", "enrolling"].includes(keyprint.assessment().state);
    if (sending) askForSecondFactor();
    else send();
  });

  challenge.addEventListener("submit", async (event) => {
    event.preventDefault();
    await keyprint.vouch();
    if (part("new-keyboard").checked) await keyprint.addKeyboard();
    challenge.close();
    if (sending) send();
    sending = false;
  });
  function refuse() {
    sending = false;
    challenge.close();
    setSignedIn(false);
    keyprint.endSession();
  }
  challenge.addEventListener("cancel", refuse);
  // An open dialog would make the next page inert. Sending still asks for the code.
  addEventListener("hashchange", () => challenge.close());
  part("sign-out").addEventListener("click", refuse);
  show();
}
