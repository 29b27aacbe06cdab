// The worker that runs the pages' long jobs. Messages that come before it has started wait for it.
import start, { serve } from "./lab.js";

const started = start();
addEventListener("message", ({ data }) => started.then(() => serve(data)).catch(reportError));
