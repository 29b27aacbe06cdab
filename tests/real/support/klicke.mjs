import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseTypists, runCommand } from "../../browser/support/typists.mjs";

const MIN_KEYS = 1500;

/** Returns the strokes of the first `typistCount` KLiCKe dev typists, by file name, who typed 1,500 keys. */
export function readFirstTypists(typistCount) {
  const directory = join(process.env.KEYPRINT_DATA, "klicke/dev");
  const paths = readdirSync(directory)
    .toSorted()
    .slice(0, 4 * typistCount)
    .map((name) => join(directory, name));
  const typists = parseTypists(runCommand("convert", ...paths));
  return typists.filter((strokes) => strokes.length >= MIN_KEYS).slice(0, typistCount);
}
