// The inspector's page, in a real browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { openBrowser, root, scratchFolder, start, tickback } from "./support.mjs";

function run(folder, ...words) {
  const { status, stdout, stderr } = spawnSync(tickback, words.map(String), { cwd: folder, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return stdout;
}

async function open(t, path) {
  const page = await openBrowser(t, { width: 1100, height: 800 });
  await page.goto(pathToFileURL(path).href);
  await page.locator("#verdict p").first().waitFor();
  return page;
}

/** How many pixels of the 3D view are near to a colour. */
const pixelsLike = (page, colour) =>
  page.locator("#scene").evaluate((canvas, wanted) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((_, at) => at % 4 === 0 && wanted.every((part, i) => Math.abs(data[at + i] - part) < 20)).length;
  }, colour);

test("of a game that was not changed for it, it says why a shot missed, what was mispredicted and where the bytes went", async (t) => {
  const folder = scratchFolder(t);
  assert.match(
    run(folder, "inspect", "--run", join(root, "build/release/examples/objective/objective"), 1),
    /^What was seen is what was hit/,
  );
  const page = await open(t, join(folder, "objective.html"));

  await page.getByLabel("List").selectOption("misses");
  await page.getByLabel("Time", { exact: true }).fill("2000");
  await page.locator("#shots button").last().click();
  assert.match(
    await page.locator("#why").textContent(),
    /missed: it was aimed [\d.]+ units (to the \w+ of|above|below) .* agree/,
  );

  await page.locator("#fields tr", { hasText: "ball.velocity" }).getByRole("button").click();
  const [, , , predicted, actual, cause] = await page
    .locator("#corrections tr", { hasText: "ball.velocity" })
    .first()
    .locator("td")
    .allTextContents();
  assert.notEqual(predicted, actual);
  assert.match(cause, /another player/);

  const totals = (await page.locator("#traffic .total td:nth-child(2)").allTextContents()).map((text) =>
    Number(text.replaceAll(",", "")),
  );
  assert.equal(
    totals.pop(),
    totals.reduce((a, b) => a + b),
  );
  assert.match(await page.locator("#traffic").textContent(), /Own state.*soldier\.position/);
});

test("it goes to a disagreement, and draws the target both as drawn and as tested", async (t) => {
  const folder = scratchFolder(t);
  run(folder, "lab", "--players", 6, "--duration", 8, "--ping", 200, "--rewind", "off", "--record", "match.tbd");
  run(folder, "inspect", "match.tbd");
  const page = await open(t, join(folder, "match.html"));
  assert.match(await page.locator("#verdict").textContent(), /disagreed on [1-9]/);
  await page.getByRole("button", { name: "Next disagreement" }).click();
  assert.match(
    await page.locator("#why").textContent(),
    /On the screen, .* On the server, .* units from where it was drawn/,
  );
  assert.ok((await pixelsLike(page, [0x38, 0xc6, 0xff])) > 200 && (await pixelsLike(page, [0xff, 0xa5, 0x3a])) > 100);

  await page.locator("#timeline").click({ position: { x: 700, y: 20 } });
  assert.match(await page.locator("#readout").textContent(), /^Bot \d: ping (19|20)\d ms, loss 0%/);
});

test("a TypeScript game's lab is inspected too, even if its program never frees it", (t) => {
  const folder = scratchFolder(t);
  writeFileSync(
    join(folder, "range.mjs"),
    `import * as tb from "${pathToFileURL(join(root, "build/wasm/package/dist/index.js"))}";
    const Input = tb.command("input", { fire: tb.bool() });
    const Target = tb.entity("target", { at: tb.vec3(1, 512) }, { unowned: 1, hitboxes: [{ shape: "sphere", at: "at", radius: 16 }] });
    const game = {
      types: [Input, Target],
      begin: (server) => server.spawn(Target, { at: { x: 100, y: 0, z: 0 } }),
      step: (step) => step.tick % 16 === 0 && step.view().raycast({ x: 0, y: 0, z: 0 }, { x: 1, y: 0, z: 0 }),
    };
    const lab = new tb.Lab(game);
    lab.add({ ...game });
    lab.run(3500);
    lab.finish();
    console.log(lab.shots().shots);`,
  );
  const { stdout } = spawnSync(process.execPath, ["range.mjs"], { cwd: folder, encoding: "utf8" });
  assert.ok(Number(stdout) > 20);
  assert.match(
    run(folder, "inspect", "--run", process.execPath, "range.mjs"),
    new RegExp(`agreed on ${Number(stdout)} of`),
  );
});

test("a real server's demo opens too, and players' names stay text", async (t) => {
  const folder = scratchFolder(t);
  const name = "</script><img src=x>'\"&";
  const server = start(t, tickback, [
    "serve",
    "--port",
    0,
    "--bots",
    4,
    "--duration",
    60,
    "--record",
    join(folder, "<b>.tbd"),
  ]);
  const [, address] = await server.said(/listening on (\S+:\d+)/);
  run(folder, "bot", address, "--name", name, "--duration", 3);
  await server.stop();
  run(folder, "inspect", "<b>.tbd", "--html", "page.html");
  const page = await open(t, join(folder, "page.html"));
  assert.equal(await page.locator("h1").textContent(), "<b>.tbd");
  assert.ok((await page.locator("#player option").allTextContents()).includes(name));
  assert.equal(await page.locator("img, b").count(), 0);
  assert.match(await page.locator("#verdict").textContent(), /screen and server agreed on [1-9]/);
});
