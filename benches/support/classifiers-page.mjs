// Imports files on the classifiers page, and prints the seconds until DONE of PEOPLE are compared and the most
// megabytes that the page's process has held (on Linux). Usage: classifiers-page.mjs PEOPLE DONE FILE...
import { serve } from "../../scripts/static-server.mjs";
import { launchChromium } from "../../tests/browser/support/browser.mjs";
import { peakMegabytes } from "./memory.mjs";

const [people, done, ...files] = process.argv.slice(2);
const server = await serve({ "/": "dist" });
const browser = await launchChromium();
const page = await browser.newPage();
page.setDefaultTimeout(0);
await page.goto(`${server.url}#classifiers?first=${people}`);
await page.locator("#classifiers-status").getByRole("button", { name: "Cancel" }).click();

const start = performance.now();
await page.locator("#classifiers-data input[type=file]").first().setInputFiles(files);
await page.locator(`#classifiers-results[data-people="${done}"]:not([hidden])`).waitFor();
const seconds = (performance.now() - start) / 1000;

console.log(seconds, await peakMegabytes(browser));
await browser.close();
server.close();
