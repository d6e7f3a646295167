// The recipes of docs/typescript.md: walls, a projectile, a pick-up, and a bot in the lab and over UDP.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as tb from "../../build/wasm/package/dist/index.js";
import { serve, UdpClient } from "../../build/wasm/package/dist/node.js";
import { eventually } from "./support.mjs";

const Input = tb.command("input", {
  aim: tb.angles({ latch: "look" }),
  walk: tb.bool({ latch: "button" }),
  fire: tb.bool({ latch: "trigger" }),
});
const Player = tb.entity(
  "player",
  { body: tb.quakeBody(), ammo: tb.int(0, 99, { ownerOnly: true }), nextShot: tb.tick({ ownerOnly: true }) },
  { perClient: 1, hitboxes: [{ shape: "sphere", at: "body", radius: 24 }] },
);
const Rocket = tb.entity("rocket", { flight: tb.flight() }, { perClient: 4 });
const Blast = tb.event("blast", { victim: tb.entityId() });
const AmmoBox = tb.entity(
  "ammo_box",
  { position: tb.vec3(1, 4096, { locates: true }), returnsAt: tb.tick() },
  { perClient: 2, unowned: 16, sharing: "shared" },
);

const world = tb.World.fromMeshes([
  tb.boxMesh({ x: -2000, y: -2000, z: -16 }, { x: 2000, y: 2000, z: 0 }), // The floor.
  tb.boxMesh({ x: -100, y: 200, z: 0 }, { x: 500, y: 216, z: 128 }), // A wall.
]);
const rockets = { speed: 1000, range: 1000, world };

function hasEnded(step, { impacts, ended }) {
  for (const { entity } of impacts) step.emit(Blast, { victim: entity });
  return ended;
}

function fireRockets(step, me, input) {
  for (const { id, state } of step.own(Rocket)) {
    if (hasEnded(step, tb.fly(step, state.flight, rockets))) step.despawn(id);
  }
  const drawn = input.fire && me.ammo > 0 && step.tick >= me.nextShot && step.drawn(Player);
  if (!drawn) return;
  --me.ammo;
  me.nextShot = step.tick + step.tickRate / 2;
  const rocket = Rocket.create();
  const barrel = { eye: drawn.body.origin, direction: tb.forward(input.aim) };
  if (!hasEnded(step, tb.launch(step, rocket.flight, rockets, barrel))) step.spawn(Rocket, rocket);
}

function pickUp(step, me) {
  for (const { id } of step.viewNear(AmmoBox, me.body.origin, 32).all(AmmoBox)) {
    step.touch(AmmoBox, id, (box) => {
      if (step.tick < box.returnsAt) return;
      box.returnsAt = step.tick + 20 * step.tickRate;
      me.ammo += 5;
    });
  }
}

function makeGame() {
  return {
    types: [Input, Player, Rocket, Blast, AmmoBox],
    step(step) {
      const me = step.self(Player);
      const input = step.input(Input);
      tb.quakeMove(world, me.body, { aim: input.aim, forward: input.walk ? 320 : 0 }, step.dt);
      pickUp(step, me);
      fireRockets(step, me, input);
    },
    begin: (server) => server.spawn(AmmoBox, { position: { x: 0, y: 0, z: 24 } }),
    join: (server, client) => server.spawn(Player, { body: { origin: { x: client * 300, y: 0, z: 25 } } }, client),
  };
}

test("a player picks up rockets and hits with them, and a wall stops it", (t) => {
  const lab = new tb.Lab(makeGame(), { twin: makeGame() });
  t.after(() => lab.destroy());
  let [fire, walk] = [false, false];
  const gunner = { beforeFrame: (client) => client.input(Input, { fire }) };
  const badLink = { ping: 200, jitter: 20, loss: 0.1 };
  const client = lab.add(makeGame(), gunner, badLink);
  lab.runUntilPlaying();
  const rival = lab.add(makeGame(), {
    beforeFrame: (own) => own.input(Input, { aim: { pitch: 0, yaw: 90 }, walk }),
  });
  lab.run(2000);
  fire = true;
  lab.run(10_000);
  walk = true;
  lab.run(2000);
  assert.ok(Math.abs(rival.view().self(Player).body.origin.y - 184) < 1);
  lab.finish();
  assert.equal(lab.shots().disagreements, 0);
  assert.deepEqual(lab.stepFaults(), []);
  assert.deepEqual([lab.shots().screenHits, client.info.correctionsMoved], [5, 0]);
});

test("a bot in Node plays over UDP", async (t) => {
  const running = await serve(makeGame(), { port: 0 });
  t.after(() => running.close());
  const bot = await UdpClient.connect(makeGame(), "127.0.0.1", running.udpPort);
  const frames = setInterval(() => {
    bot.input(Input, { walk: true });
    bot.update();
  }, 10);
  t.after(() => [clearInterval(frames), bot.destroy()]);
  await eventually(() => bot.view().self(Player)?.body.origin.x > 50);
});

test("a beginner's slips throw, and name the cause", (t) => {
  const play = (game) => {
    const lab = new tb.Lab({ ...makeGame(), ...game });
    t.after(() => lab.destroy());
    lab.add({ ...makeGame(), ...game });
    lab.run(1000);
  };
  assert.throws(() => play({ step: (step) => (step.self(Player).heat = 1) }), /heat/);
  const Crate = tb.entity("crate", { at: tb.vec3(1, 64) }, { unowned: 1 });
  assert.throws(
    () =>
      play({ types: [Input, Player, AmmoBox, Crate], step: (step) => step.viewNear(Crate, { x: 0, y: 0, z: 0 }, 9) }),
    /crate has no field that locates it/,
  );
  const Ghost = tb.entity("ghost", { at: tb.vec3(1, 64) }, { unowned: 1, hitboxes: [{ shape: "sphere", at: "at" }] });
  assert.throws(() => play({ types: [Input, Player, AmmoBox, Ghost] }), /ghost.*no size/);
});
