// examples/typescript, built as docs/typescript.md says: from an empty folder and the packed file.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, openBrowser, root, scratchFolder, start } from "./support.mjs";

const example = join(root, "examples/typescript");

test("the example has under 120 lines", () => {
  const files = readdirSync(example, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  assert.ok(
    files
      .map((file) => readFileSync(join(file.parentPath, file.name), "utf8"))
      .join("")
      .split("\n").length < 120,
  );
});

test("it plays between Node and Chromium, and a page that asks for the full module can run the lab", async (t) => {
  const folder = scratchFolder(t);
  const run = (program, ...words) =>
    execFileSync(program, words, { cwd: folder, stdio: ["ignore", "inherit", "inherit"] });
  cpSync(example, folder, { recursive: true });
  const packed = readdirSync(join(root, "build/wasm")).find((name) => name.endsWith(".tgz"));
  run(
    "npm",
    "install",
    "--offline",
    "--no-audit",
    "--no-fund",
    "--loglevel",
    "error",
    join(root, "build/wasm", packed),
  );
  symlinkSync(join(root, "node_modules/@types"), join(folder, "node_modules/@types"));
  run(join(root, "node_modules/.bin/tsc"));
  const url = (await start(t, "node", ["server.js", 0], { cwd: folder }).said(/http\S+/))[0];

  const target = await openBrowser(t, { width: 640, height: 700 });
  const shooter = await target.context().newPage();
  for (const page of [target, shooter]) {
    await page.goto(url);
    await page.getByText("playing").waitFor();
  }
  // The first player starts 200 to the right of the middle, and is knocked along the line of fire.
  await shooter.locator("canvas").hover({ position: { x: 500, y: 300 } });
  await shooter.mouse.down();
  await shooter.getByText(/[3-9] on the server/).waitFor();
  await shooter.mouse.up();
  await eventually(async () => /playing: (\d+) hits on screen, \1 on the server/.test(await shooter.textContent("p")));

  const tryLab = () =>
    import("/tickback/index.js")
      .then(async (tb) => {
        const { duel } = await import("/game.js");
        const lab = new tb.Lab(duel, { twin: duel });
        lab.add(duel);
        return lab.runUntilPlaying();
      })
      .catch((error) => error.message);
  assert.match(await shooter.evaluate(tryLab), /must import "tickback\/full"/);
  writeFileSync(
    join(folder, "page/lab.html"),
    '<script type="importmap">{ "imports": { "tickback": "/tickback/index.js" } }</script>',
  );
  await shooter.goto(url + "lab.html");
  await shooter.evaluate(() => import("/tickback/full.js").then(() => true));
  assert.equal(await shooter.evaluate(tryLab), true);
});
