// Joins the crowd scene, checks what arrives, and prints the results as one line of JSON.
// Usage: node clients.mjs PORT CLIENTS MOVING VERSION
import assert from "node:assert/strict";
import { Client } from "@colyseus/sdk";

const [port, clientCount, moving] = process.argv.slice(2, 5).map(Number);
const version = process.argv[5];
const tickRate = 60;
const lateMs = 250;

const positions = (room) => Array.from(room.state.movers, ({ x, y, z }) => `${x} ${y} ${z}`);

// Resolves to the server's report, with what this client received in the measured window.
function watch(room, decodes) {
  let patches = 0;
  let bytes = 0;
  let before;

  // Decoding for every client would take more processor time than the server does, so only one decodes.
  const decode = room.serializer.patch.bind(room.serializer);
  room.serializer.patch = (message, cursor) => {
    patches += 1;
    bytes += message.byteLength;
    if (decodes) decode(message, cursor);
  };

  room.onMessage("begin", () => {
    patches = bytes = 0;
    if (decodes) before = positions(room);
  });
  return new Promise((resolve, reject) => {
    room.reconnection.enabled = false;
    room.onLeave((code) => reject(new Error(`a client was disconnected with code ${code}`)));
    room.onMessage("end", (report) => {
      const moved = decodes ? positions(room).filter((position, i) => position !== before[i]).length : 0;
      resolve({ ...report, patches, bytes, moved, delayMs: Date.now() - report.sentAt });
    });
  });
}

async function main() {
  const client = new Client(`ws://127.0.0.1:${port}`);
  const first = await client.create("crowd");
  const watching = [watch(first, true)];
  while (watching.length < clientCount) watching.push(watch(await client.joinById(first.roomId), false));
  first.send("start");

  const results = await Promise.all(watching);
  const { user, system, elapsed, ticks, moved } = results[0];
  assert.equal(moved, moving, `a client saw ${moved} of ${moving} entities move`);
  for (const { patches } of results) {
    assert.equal(patches, ticks, `a client received ${patches} patches in ${ticks} ticks`);
  }

  // A backlog lets the server merge its writes, which changes what a tick costs.
  const delayMs = Math.max(...results.map((result) => result.delayMs));
  if (delayMs > lateMs) console.error(`The clients fell ${delayMs} ms behind, so the times are unreliable.`);

  const bytes = results.reduce((sum, result) => sum + result.bytes, 0);
  const figures = {
    version,
    tick_us: Math.round((user + system) / ticks),
    user_us: Math.round(user / ticks),
    system_us: Math.round(system / ticks),
    ticks_per_s: Number((ticks / elapsed).toFixed(1)),
    // This is per simulated second, so a server that drops ticks does not appear to send less.
    down_bytes_per_client_s: Math.round((bytes / clientCount / ticks) * tickRate),
  };
  process.stdout.write(`${JSON.stringify(figures)}\n`, () => process.exit(0));
}

main();
