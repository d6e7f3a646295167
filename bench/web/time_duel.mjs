// The duel of `tickback bench calls`, in TypeScript's package. It prints the microseconds of a tick and of a frame.
// Usage: node time_duel.mjs PLAYERS SECONDS

import * as tb from "../../build/wasm/package/dist/index.js";

const [players, seconds] = process.argv.slice(2).map(Number);
const [tickRate, warmUp] = [128, 2];

const Input = tb.command("input", { aim: tb.angles({ latch: "look" }), fire: tb.bool({ latch: "trigger" }) });
const Player = tb.entity(
  "player",
  {
    position: tb.vec3(1 / 256, 4096, { lerp: true }),
    cooldown: tb.int(0, 64, { ownerOnly: true }),
  },
  { perClient: 1, hitboxes: [{ shape: "sphere", at: "position", radius: 16 }] },
);
const Shot = tb.event("shot", { victim: tb.entityId() });

let hits = 0;
const duel = {
  types: [Input, Player, Shot],
  step(step) {
    const [me, input] = [step.self(Player), step.input(Input)];
    me.position = tb.add(me.position, tb.scale(tb.right(input.aim), 320 * step.dt));
    if (me.cooldown > 0) --me.cooldown;
    if (!input.fire || me.cooldown > 0) return;
    me.cooldown = 64;
    const view = step.view();
    step.emit(Shot, { victim: view.raycast(view.self(Player).position, tb.forward(input.aim)).entity });
  },
  join: (server, client) =>
    server.spawn(Player, { position: { x: (client % 8) * 500, y: (Math.floor(client / 8) % 8) * 500, z: 0 } }, client),
  resolve(server) {
    for (const [, { victim }] of server.events(Shot)) hits += victim ? 1 : 0;
  },
};

// Both ends know a client by its port. The mail's buffers are reused, as in C++.
const mail = [];
let posted = 0;
function post(port, datagram) {
  const letter = (mail[posted++] ??= { bytes: new Uint8Array(1200), length: 0, port: 0 });
  letter.bytes.set(datagram);
  letter.length = datagram.length;
  letter.port = port;
}
function deliver(receive) {
  for (let i = 0; i < posted; ++i) receive(mail[i].bytes.subarray(0, mail[i].length), mail[i].port);
  posted = 0;
}

const server = new tb.Server(duel, (datagram, to) => post(to.port, datagram), { maxClients: players }, 0);
const gunners = Array.from({ length: players }, (_, port) => ({
  address: { family: "local", host: new Uint8Array(16), port },
  client: new tb.Client(duel, (datagram) => post(port, datagram), {}, 0),
  input: {},
}));

function runFrame(gunner, now) {
  const { client } = gunner;
  client.input(Input, gunner.input);
  client.update(now);
  const view = client.view();
  const [me] = view.own(Player);
  if (!me) return;
  let target = me.state.position;
  for (const { id, state } of view.all(Player)) target = id !== me.id ? state.position : target;
  gunner.input = { aim: tb.anglesOf(tb.subtract(target, me.state.position)), fire: true };
  for (const [, { victim }] of client.events(Shot)) hits += victim ? 1 : 0;
}

let [inTicks, inFrames] = [0, 0];
for (let tick = 0; tick < (warmUp + seconds) * tickRate; ++tick) {
  if (tick === warmUp * tickRate) inTicks = inFrames = 0;
  const now = (tick * 1000) / tickRate;
  const began = performance.now();
  deliver((datagram, port) => server.receive(datagram, gunners[port].address, now));
  server.update(now);
  const ticked = performance.now();
  deliver((datagram, port) => gunners[port].client.receive(datagram, now));
  for (const gunner of gunners) runFrame(gunner, now);
  inTicks += ticked - began;
  inFrames += performance.now() - ticked;
}
if (hits === 0) throw new Error("no measurement: nobody was hit in the duel");
const microseconds = (total) => (total * 1000) / (seconds * tickRate);
console.log(microseconds(inTicks), microseconds(inFrames) / players, hits);
