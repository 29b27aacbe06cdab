// Reads { enrol, probe } from the file named, and prints its score and a continuous assessment.
import { readFileSync } from "node:fs";
import { load, score } from "keyprint";

const { enrol, probe } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const keyprint = await load({ user: "u_123" });
await keyprint.enrol();
keyprint.feed(enrol);
keyprint.feed(probe);
console.log(JSON.stringify({ ...(await score({ enrol, probe })), ...keyprint.assessment() }));
