// Measures the arena's page in Chromium on loopback: how soon it plays, and its cost and delay beside a native
// client's.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { joinMatch } from "../../tests/web/player.mjs";
import { openBrowser, root, startArena, tickback } from "../../tests/web/support.mjs";

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const report = (name, value) => console.log(`${name}: ${value.toFixed(2)}`);

test("cost", async (t) => {
  const words = ["32", "8"];
  const page = await openBrowser(t);
  // These headers give a page a finer clock.
  const headers = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
  const html = `<script>Module = { arguments: ${JSON.stringify(words)} }</script><script src="frame_cost.js"></script>`;
  await page.route("**/", (route) => route.fulfill({ headers, contentType: "text/html", body: html }));
  await page.route("**/frame_cost.*", (route) =>
    route.fulfill({ path: join(root, "build/wasm/build/bin", new URL(route.request().url()).pathname) }),
  );
  // They take turns, and the least of each counts, since a busy machine only ever adds time.
  let [native, inPage] = [Infinity, Infinity];
  for (let run = 0; run < 9; ++run) {
    native = Math.min(
      native,
      Number((await promisify(execFile)(join(root, "build/release/apps/web/frame_cost"), words)).stdout),
    );
    const printed = page.waitForEvent("console", (message) => Number(message.text()) > 0);
    await page.goto("http://127.0.0.1/");
    inPage = Math.min(inPage, Number((await printed).text()));
  }
  report("native, µs for a frame with 32 players", native);
  report("page, µs for a frame with 32 players", inPage);
  report("page, times native", inPage / native);
});

for (let run = 0; run < 3; ++run) {
  test("opening", async (t) => {
    const [server, page] = [await startArena(t), await openBrowser(t, { width: 1280, height: 720 })];
    const began = performance.now();
    await joinMatch(page, server.url);
    report("ms from opening the page in a new browser to playing with the map drawn", performance.now() - began);
  });
}

test("delay", async (t) => {
  // The window is tiny, so that a machine with no graphics card reaches 60 frames a second.
  const [server, page] = [await startArena(t, "--rules", "practice"), await openBrowser(t, { width: 96, height: 54 })];
  await joinMatch(page, server.url);
  await sleep(12_000);
  const bot = promisify(execFile)(tickback, [
    "bot",
    `127.0.0.1:${server.port}`,
    "--fps",
    "60",
    "--duration",
    "20",
    "--json",
  ]);
  const samples = [];
  while (samples.length < 20) samples.push(await sleep(1000).then(() => page.evaluate(() => globalThis.matchStatus())));
  const native = JSON.parse((await bot).stdout);
  report("page, ms of delay added", median(samples.map(({ addedDelayMs }) => addedDelayMs)));
  report("page, ms of ping", median(samples.map(({ pingMs }) => pingMs)));
  report("native at 60 frames a second, ms of delay added", native.added_delay_ms);
  report("native, ms of ping", native.ping_ms);
});
