// The TypeScript package in Node, as it is packed.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as tb from "../../build/wasm/package/dist/index.js";
import { serve, UdpClient } from "../../build/wasm/package/dist/node.js";
import { eventually, root, scratchFolder } from "./support.mjs";

const Input = tb.command("input", {
  aim: tb.angles({ latch: "look" }),
  run: tb.bool({ latch: "button" }),
  fire: tb.bool({ latch: "trigger" }),
});
const Player = tb.entity(
  "player",
  {
    position: tb.vec3(1 / 256, 8192, { lerp: true }),
    cooldown: tb.int(0, 32, { ownerOnly: true }),
    kit: tb.struct({ weapon: tb.oneOf(["rail", "rocket"]), shells: tb.array(tb.int(0, 9), 2) }),
  },
  { perClient: 1, hitboxes: ({ position }) => [{ shape: "sphere", centre: position, radius: 16, part: 3 }] },
);
const Rocket = tb.entity("rocket", { flight: tb.flight() }, { perClient: 2 });
const Shot = tb.event("shot", { victim: tb.entityId(), byRocket: tb.bool() });
const Knock = tb.effect("knock", { push: tb.vec3(1, 64) });
const Chat = tb.message("chat", { text: tb.text(12), from: tb.clientId() });
const Rules = tb.tuning("rules", { speed: tb.float(1, 1000) });
const rockets = { speed: 9000, range: 2000 };
const badLink = { ping: 200, jitter: 20, loss: 0.1 };

class Duel {
  types = [Input, Player, Rocket, Shot, Knock, Chat, Rules];
  hits = 0;

  step(step) {
    const [me, input] = [step.self(Player), step.input(Input)];
    for (const { id, state } of step.own(Rocket)) {
      const { impacts, ended } = tb.fly(step, state.flight, rockets);
      if (!ended) continue;
      step.emit(Shot, { victim: impacts.at(-1).entity, byRocket: true });
      step.despawn(id);
    }
    for (const { push } of step.effects(Knock)) me.position = tb.add(me.position, push);
    me.position = tb.add(me.position, tb.scale(tb.right(input.aim), step.tuning(Rules).speed * step.dt));
    if (me.cooldown > 0) --me.cooldown;
    if (!input.fire || me.cooldown > 0) return;
    me.cooldown = 32;
    const view = step.view();
    const [eye, direction] = [view.self(Player).position, tb.forward(input.aim)];
    step.emit(Shot, { victim: view.raycast(eye, direction).entity });
    const rocket = Rocket.create();
    if (!tb.launch(step, rocket.flight, rockets, { eye, direction }).ended) step.spawn(Rocket, rocket);
  }
  begin(server) {
    server.retune(Rules, { speed: 100 });
  }
  join(server, client) {
    server.spawn(Player, { position: { x: client * 500, y: 0, z: 0 } }, client);
  }
  resolve(server) {
    for (const [, { victim, byRocket }] of server.events(Shot)) {
      if (!victim) continue;
      ++this.hits;
      if (byRocket) server.apply(server.owner(victim), Knock, { push: { x: 0, y: 8, z: 0 } });
    }
    for (const [from, { text }] of server.messages(Chat)) server.broadcast(Chat, { text, from });
  }
}

class Gunner {
  input = {};
  seen = 0;
  byRocket = 0;
  heard = [];

  beforeFrame(client) {
    client.input(Input, this.input);
  }
  afterFrame(client) {
    const view = client.view();
    for (const { id, state } of view.all(Player)) {
      if (view.owner(id) !== client.id)
        this.input = { aim: tb.anglesOf(tb.subtract(state.position, view.self(Player).position)), fire: true };
    }
    for (const [{ status, source }, { victim, byRocket }] of client.events(Shot)) {
      if (status !== "started" || source !== client.id || !victim) continue;
      ++this.seen;
      this.byRocket += byRocket;
    }
    this.heard.push(...client.messages(Chat));
  }
}

function playDuel(t, config, seconds = 10, makeGame = () => new Duel()) {
  const game = makeGame();
  const lab = new tb.Lab(game, config);
  t.after(() => lab.destroy());
  const gunners = [new Gunner(), new Gunner()];
  const clients = gunners.map((gunner) => lab.add(makeGame(), gunner, badLink));
  lab.run(seconds * 1000);
  return { game, lab, gunners, clients };
}

test("a page's module is under 300 kB gzipped", () => {
  assert.ok(gzipSync(readFileSync(join(root, "build/wasm/package/dist/tickback-client.wasm"))).length < 300_000);
});

test("what was seen is what is hit, with rays, rockets and knocks, and a seed gives one match", (t) => {
  const hashes = [1, 1, 2].map((seed) => {
    const { game, lab, gunners, clients } = playDuel(t, { seed, twin: new Duel() });
    assert.ok(Math.abs(clients[0].info.link.roundTrip - 200) < 30, "times are milliseconds");
    lab.finish();
    assert.ok(game.hits > 50 && gunners[0].byRocket > 0);
    assert.equal(gunners[0].seen + gunners[1].seen, game.hits);
    assert.deepEqual([lab.shots().screenHits, lab.shots().disagreements], [game.hits, 0]);
    assert.deepEqual(
      clients.map(({ info }) => info.corrections),
      [0, 0],
    );
    assert.deepEqual(lab.stepFaults(), []);
    return lab.server.info.stateHash;
  });
  assert.equal(hashes[0], hashes[1]);
  assert.notEqual(hashes[0], hashes[2]);
});

test("keys are random, and a public key is the one that RFC 7748 gives", (t) => {
  assert.equal(new Set(Array.from({ length: 10 }, () => tb.generateKey().secretKey)).size, 10);
  const server = new tb.Server(new Duel(), () => {}, {
    secretKey: "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
  });
  t.after(() => server.destroy());
  assert.equal(tb.hexOf(server.info.publicKey), "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a");
});

test("the step check names a field that depends on Math.random", (t) => {
  class Shaky extends Duel {
    step(step) {
      step.self(Player).position.y += Math.random();
    }
  }
  assert.match(
    playDuel(t, { twin: new Shaky() }, 2, () => new Shaky())
      .lab.stepFaults()
      .join(),
    /position/,
  );
});

test("values come through whole, and those that do not fit are clamped or cut and not wrapped", (t) => {
  const { lab, gunners, clients } = playDuel(t, {}, 2);
  const [{ id, state }] = lab.server.ownedBy(Player, clients[0].id);
  state.kit = { weapon: "rocket", shells: [7, 2 ** 32 + 1] };
  assert.ok(clients[0].send(Chat, { text: "żółw <b>żółw" }));
  lab.run(2000);
  assert.deepEqual(clients[1].view().find(Player, id).kit, { weapon: "rocket", shells: [7, 9] });
  assert.equal(lab.server.info.valuesOutOfRange, 1);
  assert.deepEqual(gunners[1].heard, [{ text: "żółw <b>", from: clients[0].id }]);
});

test("a mistake throws, names its cause, and loses nothing", (t) => {
  const { game, lab, clients } = playDuel(t, {}, 2);
  const stale = clients[0].view();
  const kept = lab.server.all(Player)[0].state;
  lab.run(100);
  assert.throws(() => stale.all(Player), tb.TickbackError);
  assert.throws(() => (kept.position.x += 1), TypeError);
  for (const seat of [500, tb.nobody])
    assert.deepEqual([lab.server.player(seat), lab.server.send(seat, Chat, {})], [undefined, false]);
  assert.throws(() => clients[0].view().all(tb.entity("ghost", {}, {})), /ghost is not among the game's types/);
  assert.throws(() => clients[0].input(Chat, {}), /chat is not the game's command/);
  assert.throws(() => lab.run(NaN), RangeError);
  assert.throws(() => lab.server.spawn(Player, { kit: { weapon: "axe" } }), /"axe" is none of: rail, rocket/);
  assert.throws(
    () => new tb.Lab({ types: [Input, tb.entity("bad", { x: tb.float(0.1, 10) }, { unowned: 1 })], step() {} }),
    /bad.*x|x.*bad/,
  );
  assert.throws(
    () => new tb.Lab(Object.assign(new Duel(), { load: () => assert.fail("no such level") })),
    /no such level/,
  );

  game.tickWorld = () => assert.fail("from a hook");
  assert.throws(() => lab.run(100), /from a hook/);
  delete game.tickWorld;
  lab.run(100);
  assert.equal(clients[0].state, "playing");
});

test("Quake's movement runs on a map, on triangles and on a sweep of the game's own", () => {
  const floor = { positions: [-999, -999, 0, 999, -999, 0, 0, 999, 0], indices: [0, 1, 2] };
  const triangles = tb.World.fromMeshes([floor]);
  const map = tb.World.fromMap(readFileSync(join(root, "apps/arena/level/maps/foundry.map")));
  const starts = new Map([
    [map, map.spawnPoints()[0].origin],
    [triangles],
    [tb.World.fromSweep((...move) => triangles.sweep(...move))],
  ]);
  for (const [world, origin = { x: 0, y: 0, z: 50 }] of starts) {
    const body = { ...tb.quakeBody().initial(), origin };
    for (let tick = 0; tick < 128; ++tick) tb.quakeMove(world, body, { forward: 20 }, 1 / 128, { friction: 0 });
    assert.ok(body.onGround && body.origin.x > origin.x + 5, JSON.stringify(body));
  }
  assert.equal(triangles.ray({ x: 0, y: 0, z: 10 }, { x: 0, y: 0, z: -10 }).normal.z, 1);
  assert.throws(() => tb.World.fromMap("{", "broken.map"), /broken\.map:1/);
});

test("a shared ball is kicked, a car is claimed, and a withheld entity is not seen", (t) => {
  const place = { position: tb.vec3(1 / 64, 8192, { lerp: true, locates: true }) };
  const Walker = tb.entity("walker", place, { perClient: 1 });
  const Car = tb.entity("car", place, { perClient: 1, unowned: 2, sharing: "transferable" });
  const Ball = tb.entity(
    "ball",
    { ...place, speed: tb.float(1, 100) },
    {
      perClient: 1,
      unowned: 1,
      sharing: "shared",
      sharedRadius: 1000,
      move: (ball, dt) => (ball.position.x += ball.speed * dt),
    },
  );
  const game = {
    types: [Input, Walker, Car, Ball],
    step(step) {
      if (!step.input(Input).run) return;
      step.touch(Ball, step.view().nth(Ball, 0), (ball) => (ball.speed = 64));
      const car = step.self(Car) ?? step.claim(Car, step.view().nth(Car, 0));
      if (car) car.position.y += 1;
    },
    begin: (server) => [
      server.spawn(Ball, {}),
      server.spawn(Car, {}),
      server.spawn(Car, { position: { x: 0, y: 0, z: 9 } }),
    ],
    join: (server, client) => server.spawn(Walker, {}, client),
    relevance: (server, _viewer, id) => (server.find(Car, id)?.position.z === 9 ? 0 : 1),
  };
  const lab = new tb.Lab(game);
  t.after(() => lab.destroy());
  const client = lab.add(game, { beforeFrame: (driver) => driver.input(Input, { run: true }) }, { ping: 50 });
  lab.run(3000);
  assert.ok(lab.server.all(Ball)[0].state.position.x > 64);
  assert.ok(lab.server.ownedBy(Car, client.id)[0].state.position.y > 128);
  assert.equal(client.view().all(Car).length, 1);
});

test("a server in Node admits by key over UDP, and says goodbye when it is closed", async (t) => {
  const [ann, host] = [tb.generateKey(), tb.generateKey()];
  const admit = ({ key, name, password }) =>
    key === ann.publicKey && password === "sésame" ? undefined : JSON.parse(name);
  const running = await serve(new Duel(), { port: 0, secretKey: host.secretKey, admit });
  t.after(() => running.close());
  const clients = await Promise.all(
    [
      { secretKey: ann.secretKey, serverKey: host.publicKey, name: "Ann", password: "sésame" },
      { name: '"not invited"' },
      {},
    ].map((config) => UdpClient.connect(new Duel(), "127.0.0.1", running.udpPort, config)),
  );
  const frames = setInterval(() => clients.forEach((client) => client.update()), 10);
  t.after(() => [clearInterval(frames), ...clients.map((client) => client.destroy())]);
  await eventually(
    () => clients[0].state === "playing" && clients.slice(1).every(({ state }) => state === "disconnected"),
  );
  assert.deepEqual(
    clients.slice(1).map(({ info }) => info.detail),
    ["not invited", "admit threw SyntaxError"],
  );
  assert.equal(running.server.player(clients[0].id).name, "Ann");
  await running.close();
  await eventually(() => clients[0].state === "disconnected");
  assert.equal(clients[0].info.reason, "shutDown");
});

test("a server in Node serves the page and the package, and nothing private", async (t) => {
  const folder = scratchFolder(t);
  const pages = join(folder, "page");
  mkdirSync(join(pages, ".git"), { recursive: true });
  for (const file of ["server.js", "page/index.html", "page/server.key", "page/.git/hook.js"])
    writeFileSync(join(folder, file), "text");
  symlinkSync(join(folder, "server.js"), join(pages, "link.js"));
  const running = await serve(new Duel(), { port: 0, pages });
  t.after(() => running.close());
  const statusOf = (path) =>
    new Promise((resolve) =>
      get(running.url, { path, agent: false }, (response) => resolve(response.resume().statusCode)),
    );
  for (const path of ["/", "/tickback.json", "/tickback/index.js"]) assert.equal(await statusOf(path), 200, path);
  for (const path of [
    "/../server.js",
    "/..%2fserver.js",
    "/server.key",
    "/.git/hook.js",
    "/link.js",
    "/tickback/..%2fpackage.json",
    "/%",
  ])
    assert.equal(await statusOf(path), 404, path);
  await assert.rejects(serve(new Duel(), { port: running.udpPort }), /EADDRINUSE/);
  await assert.rejects(serve(new Duel(), { port: 0, pages: folder }), /has no index\.html/);
});
