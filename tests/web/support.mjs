// Starts programs and browsers for the tests. All of their traffic stays on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const tickback = join(root, "build/release/bin/tickback");

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "tickback-web-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Returns the condition's first true value. */
export async function eventually(condition, seconds = 60) {
  for (const deadline = performance.now() + seconds * 1000; performance.now() < deadline; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  assert.fail(`this did not come true in time: ${condition}`);
}

/** A program in the background, which ends with the test. */
export function start(t, program, words, options = {}) {
  const child = spawn(program, words.map(String), options);
  const exited = once(child, "close");
  t.after(() => child.kill("SIGKILL"));
  const lines = [];
  for (const stream of [child.stdout, child.stderr]) createInterface(stream).on("line", (line) => lines.push(line));
  return {
    child,
    lines,
    said: (pattern) =>
      eventually(
        () =>
          lines.map((line) => pattern.exec(line)).find(Boolean) ?? assert.equal(child.exitCode, null, lines.join("\n")),
      ),
    type: (line) => child.stdin.write(line + "\n"),
    stop: () => child.kill("SIGINT") && exited,
  };
}

export async function startArena(t, ...flags) {
  const server = start(t, tickback, ["serve", "--port", 0, "--web-port", 0, "--duration", 900, ...flags]);
  return {
    ...server,
    url: (await server.said(/url=(\S+)/))[1],
    port: Number((await server.said(/listening on \S+:(\d+)/))[1]),
  };
}

/** Delays and drops UDP between 127.0.0.2 and a server on 127.0.0.1, below WebRTC, as a real link does. */
export async function startBadLink(t, port, { ping, loss }) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const [outer, inners] = [createSocket("udp4"), new Map()];
  let isOpen = true;
  const carry = (socket, bytes, ...to) =>
    random() >= loss && setTimeout(() => isOpen && socket.send(bytes, ...to), ping / 2);
  outer.on("message", (bytes, from) => {
    if (!inners.has(from.port))
      inners.set(
        from.port,
        createSocket("udp4")
          .bind(0, "127.0.0.1")
          .on("message", (reply) => carry(outer, reply, from.port, from.address)),
      );
    carry(inners.get(from.port), bytes, port, "127.0.0.1");
  });
  await once(outer.bind(port, "127.0.0.2"), "listening");
  t.after(() => {
    isOpen = false;
    for (const socket of [outer, ...inners.values()]) socket.close();
  });
}

/** A tab in a new Chromium. The test fails if the page throws. */
export async function openBrowser(t, viewport = { width: 480, height: 270 }) {
  const browser = await chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    // The first is for a machine with no network but loopback. The second keeps multicast DNS off any other.
    args: [
      "--allow-loopback-in-peer-connection",
      "--disable-features=WebRtcHideLocalIpsWithMdns",
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*, EXCLUDE localhost",
      "--enable-unsafe-swiftshader",
      "--mute-audio",
    ],
  });
  const page = await (await browser.newContext({ viewport })).newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  t.after(async () => {
    await browser.close();
    assert.deepEqual(errors, []);
  });
  return page;
}
