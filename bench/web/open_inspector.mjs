// Times how long an inspector's page takes to show its verdict and its first shots, in a new Chromium each time.
// Usage: node bench/web/open_inspector.mjs PAGE.html

import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { openBrowser } from "../../tests/web/support.mjs";

for (let run = 0; run < 5; ++run) {
  test("opening", async (t) => {
    const page = await openBrowser(t, { width: 1100, height: 800 });
    const began = performance.now();
    await page.goto(pathToFileURL(process.argv[2]).href);
    await page.locator("#verdict p").first().waitFor();
    await page.locator("#shots button").first().waitFor();
    console.log(`ms to open: ${(performance.now() - began).toFixed(0)}`);
  });
}
