// The quick start of docs/sdk.md, as it runs on every page of an app.
import { load } from "/sdk/index.js";

function askForSecondFactor() {
  globalThis.promptCount++;
}

globalThis.promptCount = 0;
const keyprint = await load({ user: "owner" });
keyprint.watch(document.querySelector("form"));
await keyprint.enrol();

const handleAssessment = ({ state }) => state === "mismatch" && askForSecondFactor();
handleAssessment(keyprint.assessment());
keyprint.addEventListener("statechange", ({ detail }) => handleAssessment(detail));

globalThis.keyprint = keyprint;
