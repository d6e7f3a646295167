// Wraps native/gateway.cpp: the WebRTC gateway of the C++ library, as WebAssembly for Node.

import { readFile } from "node:fs/promises";
import * as abi from "./abi.g.js";
import type { Address } from "./server.js";
import { TickbackError } from "./wasm.js";

interface Module {
  HEAPU8: Uint8Array;
  ccall(name: string, returns: "string" | null, types: string[], values: unknown[]): string;
  _gateway_buffer(): number;
  _gateway_from_server(): void;
  _gateway_flush(now: number): void;
}

type Instantiate = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => object;

export interface Sides {
  toServer(datagram: Uint8Array, from: Address): void;
  toSocket(datagram: Uint8Array, host: string, port: number): void;
}

const longestDatagram = 1200;
const { length: lengthOffset, bytes: bytesOffset } = abi.Datagram.offsets;
const { host: hostOffset, port: portOffset } = abi.Address.offsets;

/** Stands between a UDP socket and a server. It unwraps browsers' datagrams, and lets all others through. */
export class Gateway {
  #module!: Module;
  #view = new DataView<ArrayBufferLike>(new ArrayBuffer(0));

  static async load(sides: Sides): Promise<Gateway> {
    const gateway = new Gateway();
    const compiled = await WebAssembly.compile(await readFile(new URL("gateway-module.wasm", import.meta.url)));
    const tickback = {
      toServer: (at: number) => sides.toServer(gateway.#bytesOf(at), gateway.#peerOf(at)),
      toSocket(host: number, port: number, at: number, size: number) {
        const memory = Buffer.from(gateway.#module.HEAPU8.buffer);
        // The socket sends later, so it is given a copy.
        sides.toSocket(
          Buffer.from(memory.subarray(at, at + size)),
          memory.toString("latin1", host, memory.indexOf(0, host)),
          port,
        );
      },
    };
    const instantiateWasm: Instantiate = (imports, done) => {
      done(new WebAssembly.Instance(compiled, { ...imports, tickback }));
      return {};
    };
    const glue = (await import(new URL("gateway-module.js", import.meta.url).href)) as {
      default(settings: object): Promise<Module>;
    };
    gateway.#module = await glue.default({ instantiateWasm });
    return gateway;
  }

  /** Returns the text of /tickback.json. */
  open(maxClients: number, publicHost: string, port: number, serverKey: string): string {
    const text = this.#module.ccall(
      "gateway_open",
      "string",
      ["number", "string", "number", "string"],
      [maxClients, publicHost, port, serverKey],
    );
    if (!text.startsWith("{")) throw new TickbackError(text);
    return text;
  }

  fromSocket(datagram: Uint8Array, host: string, port: number, now: number): void {
    if (datagram.length > longestDatagram) return;
    this.#module.HEAPU8.set(datagram, this.#module._gateway_buffer() + bytesOffset);
    this.#module.ccall(
      "gateway_from_socket",
      null,
      ["number", "string", "number", "number"],
      [now, host, port, datagram.length],
    );
  }

  fromServer(datagram: Uint8Array, to: Address): void {
    const at = this.#module._gateway_buffer();
    this.#memory.setInt32(at, abi.Family.numberOf(to.family), true);
    this.#module.HEAPU8.set(to.host, at + hostOffset);
    this.#memory.setUint16(at + portOffset, to.port, true);
    this.#memory.setUint32(at + lengthOffset, datagram.length, true);
    this.#module.HEAPU8.set(datagram, at + bytesOffset);
    this.#module._gateway_from_server();
  }

  /** Runs its timers, and gives the socket all that is waiting. */
  flush(now: number): void {
    this.#module._gateway_flush(now);
  }

  get #memory(): DataView {
    if (this.#view.buffer !== this.#module.HEAPU8.buffer) this.#view = new DataView(this.#module.HEAPU8.buffer);
    return this.#view;
  }

  #bytesOf(at: number): Uint8Array {
    return this.#module.HEAPU8.subarray(
      at + bytesOffset,
      at + bytesOffset + this.#memory.getUint32(at + lengthOffset, true),
    );
  }

  #peerOf(at: number): Address {
    const host = this.#module.HEAPU8.subarray(at + hostOffset, at + hostOffset + 16);
    return {
      family: abi.Family.nameOf(this.#memory.getInt32(at, true)),
      host,
      port: this.#memory.getUint16(at + portOffset, true),
    };
  }
}
