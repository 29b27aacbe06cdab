import { load } from "../node_modules/keyprint/sdk/dist/index.js";

const output = document.querySelector("output");
try {
  const keyprint = await load({ user: "u_123" });
  keyprint.watch(document.querySelector("textarea"));
  if (keyprint.assessment().state === "unenrolled") await keyprint.enrol();
  keyprint.addEventListener("assessment", ({ detail }) => {
    output.value = detail.state;
  });
  output.value = keyprint.assessment().state;
} catch (error) {
  output.value = `${error.code}: ${error.message}`;
}
