// The memory of the WebAssembly module, and scratch space in it for the arguments of calls.

/** How a C struct lies in memory. `write` leaves alone the members that are not given. */
export interface Layout<T> {
  size: number;
  offsets: Record<keyof T, number>;
  read(at: number): T;
  write(at: number, value: Partial<T>): void;
}

/** These are replaced whenever the memory grows, so never keep one across a call. */
export const heap = {
  view: new DataView<ArrayBufferLike>(new ArrayBuffer(0)),
  bytes: new Uint8Array<ArrayBufferLike>(new ArrayBuffer(0)),
};

interface Allocator {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(at: number): void;
}

const scratchSize = 256 * 1024;
let allocator: Allocator;
let top = 0;
let end = 0;
/** Blocks that did not fit in the scratch space. */
const large: number[] = [];

export function useMemory(given: Allocator): void {
  allocator = given;
  onGrowth();
  top = allocator.malloc(scratchSize);
  end = top + scratchSize;
}

export function onGrowth(): void {
  heap.view = new DataView(allocator.memory.buffer);
  heap.bytes = new Uint8Array(allocator.memory.buffer);
}

/** All that `body` takes is given back when it ends. */
export function scoped<T>(body: () => T): T {
  const mark = top;
  const largeCount = large.length;
  try {
    return body();
  } finally {
    top = mark;
    if (large.length > largeCount) for (const at of large.splice(largeCount)) allocator.free(at);
  }
}

/** Room whose bytes are left as they were. */
export function take(size: number): number {
  if (top + size <= end) {
    const at = top;
    top += (size + 15) & ~15;
    return at;
  }
  const at = allocator.malloc(size) >>> 0;
  if (at === 0) throw new RangeError(`Tickback has no memory for ${size} more bytes`);
  large.push(at);
  return at;
}

export function takeZeroed(size: number): number {
  const at = take(size);
  // For a small struct, a loop is several times as fast as `fill`.
  if (size > 128) heap.bytes.fill(0, at, at + size);
  else for (let i = 0; i < size; i += 4) heap.view.setInt32(at + i, 0);
  return at;
}

export function put<T>(layout: Layout<T>, value: Partial<T> = {}): number {
  const at = takeZeroed(layout.size);
  layout.write(at, value);
  return at;
}

/** Reads the struct that `fill` writes. Whatever `fill` takes is given back. */
export function fetchStruct<T>(layout: Layout<T>, fill: (at: number) => unknown): T {
  return scoped(() => {
    const at = take(layout.size);
    fill(at);
    return layout.read(at);
  });
}

export function putAll<T>(layout: Layout<T>, values: readonly Partial<T>[]): number {
  const at = takeZeroed(layout.size * values.length);
  values.forEach((value, i) => layout.write(at + i * layout.size, value));
  return at;
}

export function putBytes(bytes: Uint8Array): number {
  const at = take(bytes.length);
  heap.bytes.set(bytes, at);
  return at;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function bytesOf(given: Uint8Array | string): Uint8Array {
  return typeof given === "string" ? encoder.encode(given) : given;
}

export function putText(text: string): number {
  return putBytes(encoder.encode(text + "\0"));
}

/** Reads up to a zero byte. */
export function readText(at: number, capacity = Infinity): string {
  let length = 0;
  while (at !== 0 && length < capacity && heap.bytes[at + length] !== 0) ++length;
  return decoder.decode(heap.bytes.subarray(at, at + length));
}

/** Text that does not fit is cut between two characters. */
export function writeText(at: number, capacity: number, text: string): void {
  const room = heap.bytes.subarray(at, at + capacity);
  room.fill(0, encoder.encodeInto(text, room).written);
}

export function readInt64(at: number): number {
  return heap.view.getInt32(at + 4, true) * 2 ** 32 + heap.view.getUint32(at, true);
}

export function writeInt64(at: number, value: number): void {
  if (!Number.isFinite(value)) throw new RangeError(`expected a finite number, not ${value}`);
  heap.view.setBigInt64(at, BigInt(Math.round(value)), true);
}

export interface Enumeration<Name extends string> {
  nameOf(value: number): Name;
  numberOf(name: Name): number;
}

export function enumeration<Name extends string>(numbers: Record<Name, number>): Enumeration<Name> {
  const known = Object.keys(numbers) as Name[];
  const names: Name[] = [];
  for (const name of known) names[numbers[name]] = name;
  return {
    nameOf: (value) => names[value],
    numberOf(name) {
      if (!Object.hasOwn(numbers, name))
        throw new RangeError(`${JSON.stringify(name)} is none of: ${known.join(", ")}`);
      return numbers[name];
    },
  };
}
