// Serves the built site on loopback, at the port given, or else at 8080 or a free one.
import { serve } from "./static-server.mjs";

const asked = process.argv[2];
const start = (port) => serve({ "/": "dist" }, { port });
const { url } = await (asked ? start(Number(asked)) : start(8080).catch(() => start(0)));
console.log(`Keyprint is at ${url} (Ctrl+C stops it)`);
