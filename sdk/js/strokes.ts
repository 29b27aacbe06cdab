import { checkArgument, KeyprintError } from "./error.js";
import type { Stroke } from "./types.js";

/** WebAssembly's memory never shrinks, so one call may not bring more strokes than this. */
const MAX_STROKE_COUNT = 1_000_000;

/** The key names, and a press and a release time for each. A missing release is NaN. */
type EncodedStrokes = [keys: string[], times: Float64Array];

/** Validates and copies `strokes`, the argument called `name`, in press order. No message quotes a value: it may be text. */
export function encodeStrokes(strokes: readonly Stroke[], name: string): EncodedStrokes {
  const shapeMessage = `${name} must be an array of { key: string, press: number, release?: number }`;
  checkArgument(Array.isArray(strokes), shapeMessage);
  checkArgument(strokes.length <= MAX_STROKE_COUNT, `${name} may have at most ${MAX_STROKE_COUNT} strokes`);
  let copies: Stroke[];
  try {
    copies = Array.from(strokes, ({ key, press, release }) => ({ key, press, release }));
  } catch (cause) {
    throw new KeyprintError("invalid-argument", shapeMessage, { cause });
  }
  for (const { key, press, release } of copies) {
    checkArgument(
      typeof key === "string" && typeof press === "number" && typeof (release ?? 0) === "number",
      shapeMessage,
    );
    checkArgument(Number.isFinite(press) && Number.isFinite(release ?? 0), `the times in ${name} must be finite`);
  }
  copies.sort((first, second) => first.press - second.press);
  const times = copies.flatMap(({ press, release }) => [press, release ?? Number.NaN]);
  return [copies.map(({ key }) => key), Float64Array.from(times)];
}
