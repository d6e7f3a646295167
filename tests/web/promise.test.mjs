// What you saw in the page is what you hit, over a link that is bad below WebRTC.
// SHOTS, PING and LOSS change the trial.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fight, inPanel, joinMatch, keepShotsOf, saveShots } from "./player.mjs";
import { openBrowser, root, scratchFolder, start, startArena, startBadLink, tickback } from "./support.mjs";

const [shots, ping, loss] = [process.env.SHOTS ?? 150, process.env.PING ?? 150, process.env.LOSS ?? 0.05].map(Number);

test(`the page and the server agree on ${shots} shots at ${ping} ms and ${loss * 100}% loss`, async (t) => {
  const folder = scratchFolder(t);
  const serversLog = join(folder, "server.jsonl");
  const server = await startArena(t, "--web-host", "127.0.0.2", "--shot-log", serversLog);
  await startBadLink(t, server.port, { ping, loss });
  const page = await openBrowser(t);
  await joinMatch(page, server.url);
  start(t, tickback, [
    "bot",
    `127.0.0.1:${server.port}`,
    "--count",
    5,
    "--ping",
    ping,
    "--loss",
    loss * 100,
    "--fps",
    60,
    "--duration",
    900,
  ]);
  await inPanel(page, () => page.getByLabel("Record my shots").check());

  // Misses alone would prove little, so it fights on until some shots have hit.
  const hasEnough = () => {
    const fired = readFileSync(serversLog, "latin1").match(/^.*"player":0,.*\n/gm) ?? [];
    return fired.length >= shots && fired.filter((line) => !line.includes('"hit":null')).length >= 5;
  };
  let [countedAt, isDone] = [0, false];
  const moved = await fight(page, () => {
    if (performance.now() > countedAt + 1000) [countedAt, isDone] = [performance.now(), hasEnough()];
    return isDone;
  });
  await sleep(1000 + 2 * ping);
  const status = await page.evaluate(() => globalThis.matchStatus());
  const pagesLog = await saveShots(page, folder);
  await server.stop();

  const own = keepShotsOf(0, readFileSync(serversLog, "utf8"), join(folder, "own.jsonl"));
  const verdict = JSON.parse(
    spawnSync(join(root, "scripts/judge-shots"), [pagesLog, own], { encoding: "utf8" }).stdout,
  );
  t.diagnostic(JSON.stringify({ ...verdict, ...status, moved }));
  assert.ok(moved > 1000 && verdict.shots >= shots && verdict.screen_hits > 0, "it moved, fired and hit");
  assert.equal(verdict.disagreements, 0);
  assert.equal(verdict.max_view_error, 0);
});
