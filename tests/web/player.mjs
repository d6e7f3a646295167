// Plays the arena's page with the keyboard and the mouse. Only its eyes are a script's: it reads the frame log.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const degreesPerCount = 0.022 * 2.5;
const degrees = (radians) => (radians * 180) / Math.PI;

export async function joinMatch(page, url, name = "Ann") {
  await page.goto(url + "?frame-log");
  await page.getByLabel("Your name").fill(name);
  await page.getByRole("button", { name: "Join the match" }).click();
  await page.waitForSelector("body[data-screen=playing][data-match=playing]", { state: "attached" });
}

export async function inPanel(page, act) {
  await page.keyboard.press("n");
  const result = await act();
  await page.keyboard.press("n");
  await page.waitForFunction(() => document.pointerLockElement);
  return result;
}

/** Runs about and fires at the nearest player until `isDone`. Returns how far it has moved. */
export async function fight(page, isDone) {
  const pointer = { x: 100, y: 100 };
  let [key, keyUntil, moved, last] = ["w", 0, 0, undefined];
  await page.mouse.move(pointer.x, pointer.y);
  await page.mouse.down();
  for (let turn = 0; !(await isDone()); await sleep(25)) {
    const frame = await page.evaluate(() => globalThis.lastFrame());
    if (!frame) continue;
    if (performance.now() > keyUntil) {
      await page.keyboard.up(key);
      await page.keyboard.down((key = "wawdwsd"[++turn % 7]));
      await page.keyboard.press(turn % 3 === 0 ? "Space" : "1");
      keyUntil = performance.now() + 700;
    }
    const offsetOf = (point) => point.map((value, axis) => value - frame.eye[axis]);
    moved += Math.min(50, Math.hypot(...offsetOf(last ?? frame.eye)));
    last = frame.eye;
    const others = frame.players.filter(({ id }) => id !== frame.player).map(({ position }) => offsetOf(position));
    const [x, y, z] = others.sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0] ?? [1, 0, 0];
    const yawError = ((((degrees(Math.atan2(y, x)) - frame.yaw) % 360) + 540) % 360) - 180;
    pointer.x -= Math.round((0.7 * yawError) / degreesPerCount);
    pointer.y += Math.round((0.7 * (-degrees(Math.atan2(z, Math.hypot(x, y))) - frame.pitch)) / degreesPerCount);
    await page.mouse.move(pointer.x, pointer.y);
  }
  await page.mouse.up();
  await page.keyboard.up(key);
  return moved;
}

/** Saves the page's shot log as a player would, and returns its path. */
export async function saveShots(page, folder) {
  const download = page.waitForEvent("download");
  await inPanel(page, () => page.getByRole("button", { name: "Save the shot log" }).click());
  const path = join(folder, "page.jsonl");
  await (await download).saveAs(path);
  return path;
}

/** Keeps one player's lines of a server's shot log. */
export function keepShotsOf(seat, log, path) {
  writeFileSync(
    path,
    log
      .split("\n")
      .filter((line) => line.includes(`"player":${seat},`))
      .join("\n") + "\n",
  );
  return path;
}
