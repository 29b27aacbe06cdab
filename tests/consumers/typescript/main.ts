import { type Assessment, KeyprintError, load } from "keyprint";

const keyprint = await load({ user: "u_123", falseMatchRate: 0.001 });
keyprint.watch(document.querySelector("textarea"));
keyprint.setContext({ route: location.pathname, device: "laptop" });
keyprint.addEventListener("assessment", ({ detail }) => {
  const { state, reasons }: Assessment = detail;
  // @ts-expect-error: states are a closed set, so a misspelt one is caught.
  console.log(state === "matched", reasons.includes("pasted-text"));
});
keyprint.addEventListener("statechange", ({ detail }) => detail.state === "mismatch" && keyprint.endSession());

try {
  await keyprint.import(await new Blob([await keyprint.export()]).arrayBuffer());
} catch (error) {
  console.log(error instanceof KeyprintError && error.code === "not-enrolled");
}
