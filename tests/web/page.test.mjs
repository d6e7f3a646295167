// The arena's page, as a player meets it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { inPanel, joinMatch } from "./player.mjs";
import { eventually, openBrowser, startArena } from "./support.mjs";

const says = (page, pattern, seconds) =>
  eventually(async () => pattern.test(await page.textContent("#message")), seconds);
const joins = (server) => server.lines.filter((line) => /^\S+ player joined/.test(line));

/** Gathers every line that the HUD paints. */
async function watchHud(page) {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    globalThis.painted = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      globalThis.painted.add(text);
      fillText.call(this, text, ...rest);
    };
  });
  return (part) =>
    page.waitForFunction((wanted) => [...globalThis.painted].some((line) => line.includes(wanted)), part);
}

test("the HUD, the scores, chat and the network panel work, and players' text stays text", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const server = await startArena(t, "--bots", 1, "--rules", "practice");
  const page = await openBrowser(t);
  const paints = await watchHud(page);
  await joinMatch(page, server.url, name);
  assert.ok(await page.evaluate(() => document.pointerLockElement !== null));
  await paints("health");
  assert.match(await page.innerText("#hint"), /N\s*network panel/);

  await page.keyboard.press("t");
  await page.keyboard.type("wasd <b>&amp;</b> żółw");
  await page.keyboard.press("Enter");
  await paints("wasd <b>&amp;</b> żółw");
  await paints(name + ": ");
  await page.keyboard.down("Tab");
  await paints("deaths");
  await page.keyboard.up("Tab");

  await inPanel(page, async () => {
    await page.getByRole("button", { name: "Far" }).click();
    await paints("added delay");
  });
  await page.waitForFunction(() => globalThis.matchStatus().pingMs > 180);

  server.type(`kick 1 ${name}`);
  await says(page, /^You were kicked from the server\. \(<img src=x onerror=alert\(1\)>\)$/);
  assert.equal(await page.locator("img, b").count(), 0);
});

test("the page asks for a password when it is refused for one", async (t) => {
  const server = await startArena(t, "--set", "password=sésame");
  const page = await openBrowser(t);
  const field = page.getByLabel("The server's password");
  await page.goto(server.url);
  await page.getByRole("button", { name: "Join the match" }).click();
  await says(page, /needs a password/);
  await field.fill("guess");
  await field.press("Enter");
  await says(page, /wrong password/);
  await field.fill("sésame");
  await field.press("Enter");
  await eventually(() => joins(server).length === 1);
  assert.equal(page.url(), server.url);
});

test("a hidden tab stays in the match, a reload rejoins, and a lost server is named", async (t) => {
  const server = await startArena(t, "--set", "timeout_s=2");
  const page = await openBrowser(t);
  const paints = await watchHud(page);
  await joinMatch(page, server.url);

  // A headless browser never hides a tab, so this does what that would: no animation frames, and no quick timers.
  await page.evaluate(() => {
    const [request, waiting] = [requestAnimationFrame, []];
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
    setTimeout(() => {
      delete document.hidden;
      globalThis.requestAnimationFrame = request;
      waiting.forEach((callback) => request(callback));
    }, 3500);
  });
  await eventually(async () => (await page.title()).startsWith("Still in the match"));
  await paints("You stayed in the match");
  assert.deepEqual(
    server.lines.filter((line) => /^\S+ player left/.test(line)),
    [],
  );

  await page.reload();
  await Promise.any([says(page, /back in the match/, 10), paints("back in the match")]);
  await eventually(() => joins(server).length === 2);
  const [first, second] = joins(server).map((line) => /key=(\w+)/.exec(line)[1]);
  assert.equal(first, second, "it is the same player");

  server.child.kill("SIGKILL");
  await says(page, /^The connection to the server was lost\.$/);
  await page.getByRole("button", { name: "Join the match" }).click();
  await says(page, /does not answer/);
});

test("the page follows a change of map, and says when the server has shut down", async (t) => {
  const server = await startArena(t);
  const page = await openBrowser(t);
  const paints = await watchHud(page);
  await joinMatch(page, server.url);
  server.type("map " + new URL("../gameplay/movement/doom/cases/movement_test.wad", import.meta.url).pathname);
  await server.said(/the map is MAP01/);
  await page.keyboard.down("Tab");
  await paints("MAP01");
  await sleep(200);
  await page.waitForSelector("body[data-match=playing]", { state: "attached" });
  await server.stop();
  await says(page, /^The server has shut down\.$/);
});

test("the filters hold for browsers, and only the page's own files are served", async (t) => {
  const server = await startArena(t);
  for (const path of ["..%2f..%2f..%2fCMakeCache.txt", "%2e%2e%2f", "missing.js", "/etc/passwd"])
    assert.equal((await fetch(server.url + path)).status, 404, path);
  assert.equal((await fetch(server.url + "arena%2Dmodule.wasm")).headers.get("Content-Type"), "application/wasm");

  const page = await openBrowser(t);
  await joinMatch(page, server.url);
  server.type("ban 0");
  await says(page, /kicked|lost/);
});
