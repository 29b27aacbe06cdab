import { Engine, score as scoreStrokes } from "./engine.js";
import { checkArgument, throwKeyprintError } from "./error.js";
import { createKeyprint, type Keyprint } from "./keyprint.js";
import { encodeStrokes } from "./strokes.js";
import type { Options, Recordings, Score } from "./types.js";
import { initialiseWasm } from "./wasm.js";

export { type ErrorCode, KeyprintError } from "./error.js";
export type { Keyprint, KeyprintEventMap } from "./keyprint.js";
export type * from "./types.js";
export type { WasmSource } from "./wasm.js";

/** Loads the engine and the user's stored profile and session. A storage fault is a reason in the assessment, and no error. */
export async function load(options: Options): Promise<Keyprint> {
  const { user, falseMatchRate, persist = "indexedDB" in globalThis || "document" in globalThis, wasm } = options ?? {};
  checkArgument(typeof user === "string", "load needs { user }, a string that names the signed-in person");
  checkArgument(typeof (falseMatchRate ?? 0) === "number", "falseMatchRate must be a number from 0.0001 to 0.1");
  await initialiseWasm(wasm);
  return createKeyprint(await Engine.load(user, falseMatchRate, Boolean(persist)).catch(throwKeyprintError));
}

/** Scores one recording against another, as the `keyprint score` command does. It stores nothing. */
export async function score(recordings: Recordings): Promise<Score> {
  checkArgument(Boolean(recordings), "score needs { enrol, probe }");
  const enrolment = encodeStrokes(recordings.enrol, "enrol");
  const probe = encodeStrokes(recordings.probe, "probe");
  return initialiseWasm(recordings.wasm)
    .then(() => scoreStrokes(...enrolment, ...probe))
    .catch(throwKeyprintError);
}
