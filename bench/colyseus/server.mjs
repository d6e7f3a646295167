// Runs the crowd scene on a Colyseus server, prints its port, and measures its own processor time.
// Usage: node server.mjs CLIENTS MOVING SECONDS
import { createServer } from "node:http";
import { Room, Server } from "@colyseus/core";
import { Encoder, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const [clientCount, moving, seconds] = process.argv.slice(2).map(Number);
const tickRate = 60;
const warmUpMs = 5000;

// Steps of 1/128 within +/- 1024 need 18 bits, so a fixed-width field would take four bytes. A whole
// number of steps in a variable-width `number` takes three bytes where the movers roam.
const stepsPerUnit = 128;
const Mover = schema({ x: t.number(), y: t.number(), z: t.number() }, "Mover");
const State = schema({ movers: t.array(Mover) }, "State");

// The whole state fits, so the encoder never has to grow its buffer.
Encoder.BUFFER_SIZE = Math.max(Encoder.BUFFER_SIZE, moving * 64);

// This is the generator and seed of Tickback's scene, so the movers follow the same paths.
let seed = 1;
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return (seed >>> 8) / 2 ** 23 - 1;
}

// The `| 0` turns -0 into 0.
const toSteps = (units) => Math.round(units * stepsPerUnit) | 0;

class Crowd extends Room {
  onCreate() {
    this.maxClients = clientCount;
    this.state = new State();
    this.bodies = Array.from({ length: moving }, () => {
      const [x, z, heading] = [random() * 100, random() * 100, random() * 3];
      const mover = new Mover({ x: toSteps(x), y: 0, z: toSteps(z) });
      this.state.movers.push(mover);
      return { x, z, heading, mover };
    });
    this.ticks = 0;

    // The scene waits until everyone has joined, so that joining does not compete with it.
    this.onMessage("start", () => {
      this.setFixedTimestep(() => this.tick(), tickRate);
      // Each tick sends its own patch, because a separate patch timer would drift against the ticks.
      // The order matters: with the timer turned off first, the room runs only a few ticks a second.
      this.patchRate = null;
      setTimeout(() => this.measure(), warmUpMs);
    });
  }

  tick() {
    for (const body of this.bodies) {
      body.heading += random() * 0.2;
      body.x += (Math.cos(body.heading) * 5) / tickRate;
      body.z += (Math.sin(body.heading) * 5) / tickRate;
      body.mover.x = toSteps(body.x);
      body.mover.z = toSteps(body.z);
    }
    this.broadcastPatch();
    this.ticks += 1;
  }

  // The two messages arrive in order with the patches, so the clients count exactly the measured ticks.
  measure() {
    this.broadcast("begin");
    this.ticks = 0;
    const cpuBefore = process.cpuUsage();
    const began = performance.now();
    setTimeout(() => {
      const { user, system } = process.cpuUsage(cpuBefore);
      const elapsed = (performance.now() - began) / 1000;
      this.broadcast("end", { user, system, elapsed, ticks: this.ticks, sentAt: Date.now() });
    }, seconds * 1000);
  }
}

async function main() {
  const http = createServer();
  const server = new Server({
    // Pings are off so that a client that is short of processor time is not disconnected.
    transport: new WebSocketTransport({ server: http, pingInterval: 0 }),
    greet: false,
    gracefullyShutdown: false,
  });
  server.define("crowd", Crowd);
  await server.listen(0, "127.0.0.1");
  console.log(http.address().port);
}

main();
