import { load } from "keyprint";

const keyprint = await load({ user: "u_123" });
const show = () => document.querySelector("output").replaceChildren(keyprint.assessment().state);
keyprint.watch(document.querySelector("textarea"));
keyprint.addEventListener("assessment", show);
if (keyprint.assessment().state === "unenrolled") await keyprint.enrol();
show();
