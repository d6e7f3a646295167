// Loads the library, and turns its statuses into exceptions.

import * as abi from "./abi.g.js";
import { choice } from "./choice.js";
import { heap, onGrowth, readText, useMemory } from "./memory.js";

/** A call that the library refused. Nothing has changed. */
export class TickbackError extends Error {
  override name = "TickbackError";
}

interface Exports extends abi.Functions {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(at: number): void;
  _initialize(): void;
  ts_fill_game(def: number, hasRelevance: boolean): void;
  ts_fill_type(def: number, hasHitboxes: boolean, hasMove: boolean): void;
  ts_fill_server(config: number): void;
  ts_fill_seat(seat: number): void;
  ts_fill_world(def: number): void;
}

type Callback = (a: never, b: never, c: never, d: never, e: never) => number | undefined;

const callbacks = new Map<string, Callback>();
let depth = 0;
let held: { error: unknown } | undefined;

/** Supplies one of the imports of native/callbacks.cpp. */
export function supply<Arguments extends unknown[]>(name: string, callback: (...given: Arguments) => unknown): void {
  callbacks.set(name, callback as unknown as Callback);
}

/** An exception must not unwind the library, so it is held until the call that led to the callback has ended. */
function hold(error: unknown): void {
  held ??= { error };
}

function guarded(name: string): Callback {
  let callback: Callback | undefined;
  return (a, b, c, d, e) => {
    ++depth;
    try {
      return (callback ??= callbacks.get(name))?.(a, b, c, d, e);
    } catch (error) {
      hold(error);
      return 0;
    } finally {
      --depth;
    }
  };
}

/** The C library writes only its last words, when an assertion has failed. */
function writeToConsole(_file: number, parts: number, count: number, written: number): number {
  let size = 0;
  for (let at = parts; at < parts + 8 * count; at += 8) {
    const length = heap.view.getUint32(at + 4, true);
    if (length > 0) console.error(readText(heap.view.getUint32(at, true), length));
    size += length;
  }
  heap.view.setUint32(written, size, true);
  return 0;
}

function importFor({ module, name }: WebAssembly.ModuleImportDescriptor): WebAssembly.ImportValue {
  if (name === "emscripten_notify_memory_growth") return onGrowth;
  if (name === "fillRandom")
    return (at: number, size: number) =>
      crypto.getRandomValues(heap.bytes.subarray(at, at + size) as Uint8Array<ArrayBuffer>);
  if (name === "fd_write") return writeToConsole;
  if (module === "tickback") return guarded(name);
  // The C++ library asks for an environment at the start, and is told that there is none.
  if (name.startsWith("environ_")) return () => 0;
  return () => {
    throw new Error(`Tickback's module has called ${name}, which it is not given`);
  };
}

async function compile(url: URL): Promise<WebAssembly.Module> {
  if (url.protocol !== "file:") return WebAssembly.compileStreaming(fetch(url));
  return WebAssembly.compile(process.getBuiltinModule("node:fs").readFileSync(url));
}

const module = await compile(
  choice.isFull ? new URL("tickback-full.wasm", import.meta.url) : new URL("tickback-client.wasm", import.meta.url),
);
const imports: Record<string, WebAssembly.ModuleImports> = {};
for (const wanted of WebAssembly.Module.imports(module))
  (imports[wanted.module] ??= {})[wanted.name] = importFor(wanted);

export const native = (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;
useMemory(native);
native._initialize();

/** The one context, which holds all that is made in this page or process. */
export const tb = native.malloc(abi.Context.size);
native.tb_context_open(tb, 0);

export function requireFull(): void {
  if (!("tb_server_create" in native))
    throw new TickbackError('a page that runs a server or a lab must import "tickback/full" before "tickback"');
}

/** Returns false for TB_NONE. */
export function check(status: number): boolean {
  if (held !== undefined && depth === 0) {
    const { error } = held;
    held = undefined;
    throw error;
  }
  if (status < 0) throw new TickbackError(readText(native.tb_error_message(tb)));
  return status === 0;
}

export function readHandle(at: number): bigint {
  return heap.view.getBigUint64(at, true);
}

export function nanoseconds(milliseconds: number): bigint {
  if (!Number.isFinite(milliseconds))
    throw new RangeError(`a time must be a number of milliseconds, not ${milliseconds}`);
  return BigInt(Math.round(milliseconds * 1e6));
}
