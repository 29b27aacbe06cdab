// How much memory a browser has used.
import { readFileSync } from "node:fs";

/** The most megabytes that any of Chromium's page processes has held, its workers included. NaN except on Linux. */
export async function peakMegabytes(browser) {
  if (process.platform !== "linux") return NaN;
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peak = ({ id }) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]) / 1024;
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak));
}
