// The study page in Chromium, from choosing a folder to finished curves: StudentLife, and ten copies of its users.
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { serve } from "../scripts/static-server.mjs";
import { launchChromium } from "../tests/browser/support/browser.mjs";
import { peakMegabytes } from "./support/memory.mjs";

const data = process.env.KEYPRINT_DATA;
if (!data) {
  console.log("Skipped: set KEYPRINT_DATA to the folder that holds StudentLife.");
  process.exit();
}

/** Copies each user's files into `folder` under `copies` names, and gives their size in megabytes. */
function multiply(folder, copies) {
  const source = join(data, "studentlife");
  let bytes = 0;
  for (const file of readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".csv"))) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    for (let copy = 0; copy < copies; copy++) {
      copyFileSync(join(source, file), join(folder, file.replace(/_u(\d+)\.csv$/, `_u${copy}$1.csv`)));
      bytes += statSync(join(source, file)).size;
    }
  }
  return bytes / 1e6;
}

async function measure(url, folder) {
  const browser = await launchChromium();
  const page = await browser.newPage();
  page.setDefaultTimeout(0);
  await page.goto(`${url}#study?people=4&visits=20`);
  await page.waitForSelector("#study-curves[data-state=done]");
  await page.evaluate(() => {
    globalThis.longTasks = [];
    new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: "longtask" });
  });
  const start = performance.now();
  const seconds = () => Number(((performance.now() - start) / 1000).toFixed(1));
  await page.setInputFiles("#import input[webkitdirectory]", folder);
  await page.waitForFunction(() => !document.querySelector("#study-curves .stats .simulated"));
  const read = seconds();
  await page.waitForSelector("#study-curves[data-state=done]");
  const row = {
    "read (s)": read,
    "curves done (s)": seconds(),
    "long tasks (ms)": await page.evaluate(() => longTasks.map(({ duration }) => duration).join() || "none"),
    "peak memory (MB)": Math.round(await peakMegabytes(browser)),
  };
  await browser.close();
  return row;
}

const server = await serve({ "/": "dist" });
const rows = [];
for (const copies of [1, 10]) {
  const folder = mkdtempSync(join(tmpdir(), "keyprint-"));
  try {
    rows.push({ "files (MB)": Math.round(multiply(folder, copies)), ...(await measure(server.url, folder)) });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
console.table(rows);
server.close();
