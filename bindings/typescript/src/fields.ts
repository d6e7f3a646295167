// What a member of a game's state can hold, and how it travels.

import * as abi from "./abi.g.js";
import { heap, type Layout, readInt64, readText, writeInt64, writeText } from "./memory.js";

/** One life of one entity, the same on every machine. 0 is none. */
export type EntityId = number;
/** A seat on the server, from 0; or `nobody`. */
export type ClientId = number;
export const nobody: ClientId = 0xffff;

export type FieldOptions = Partial<
  Pick<
    abi.FieldDef,
    | "lerp"
    | "ownerOnly"
    | "teamOnly"
    | "setByServer"
    | "marksTeleports"
    | "othersStep"
    | "othersBits"
    | "locates"
    | "reach"
    | "orients"
    | "attaches"
    | "movesAt"
    | "latch"
  >
>;

/** The description of a member whose values are of type T. */
export interface Field<T> {
  /** Makes the value that a new state has. */
  readonly initial: () => T;
  /** @internal In bytes, and a multiple of 4. */
  readonly size: number;
  /** @internal */
  readonly read: (at: number) => T;
  /** @internal */
  write(at: number, value: T): void;
  /** @internal */
  describe(name: string, offset: number): Partial<abi.FieldDef>[];
}

export type Fields = Record<string, Field<unknown>>;
export type ValuesOf<F extends Fields> = { [Name in keyof F]: F[Name] extends Field<infer T> ? T : never };

function single<T>(
  def: Partial<abi.FieldDef> & { bytes: number },
  initial: () => T,
  read: Field<T>["read"],
  write: Field<T>["write"],
): Field<T> {
  return { size: (def.bytes + 3) & ~3, initial, read, write, describe: (name, offset) => [{ ...def, name, offset }] };
}

function ofLayout<T>(layout: Layout<T>, def: Partial<abi.FieldDef>, initial: () => T): Field<T> {
  return single<T>(
    { ...def, bytes: layout.size },
    initial,
    (at) => layout.read(at),
    (at, value) => layout.write(at, value),
  );
}

const zero = (): number => 0;
const origin = (): abi.Vec3 => ({ x: 0, y: 0, z: 0 });
const readFloat = (at: number): number => heap.view.getFloat32(at, true);
const writeFloat = (at: number, value: number): void => heap.view.setFloat32(at, value, true);

export function bool(options?: FieldOptions): Field<boolean> {
  return single<boolean>(
    { ...options, kind: "bool", bytes: 1 },
    () => false,
    (at) => heap.bytes[at] !== 0,
    (at, value) => heap.view.setUint8(at, value ? 1 : 0),
  );
}

/** A whole number from `min` to `max`, which must fit in 32 bits with a sign. A fraction is cut off. */
export function int(min: number, max: number, options?: FieldOptions): Field<number> {
  if ((min | 0) !== min || (max | 0) !== max)
    throw new RangeError(`an int's limits must be 32-bit integers, not ${min} and ${max}`);
  // The library clamps a value to its limits, and counts that. It must not have wrapped around before.
  const write = (at: number, value: number): void =>
    heap.view.setInt32(at, Math.min(Math.max(value, -(2 ** 31)), 2 ** 31 - 1), true);
  return single(
    { ...options, kind: "int", bytes: 4, min, max },
    () => Math.min(Math.max(0, min), max),
    (at) => heap.view.getInt32(at, true),
    write,
  );
}

/** One of these strings. A new state has the first. */
export function oneOf<const Name extends string>(names: readonly Name[], options?: FieldOptions): Field<Name> {
  const index = int(0, names.length - 1, options);
  return {
    ...index,
    initial: () => names[0],
    read: (at) => names[index.read(at)],
    write(at, name) {
      if (!names.includes(name)) throw new RangeError(`${JSON.stringify(name)} is none of: ${names.join(", ")}`);
      index.write(at, names.indexOf(name));
    },
  };
}

/** A multiple of `step` within ±`limit`. `step` is a power of two, such as 1 / 256. */
export function float(step: number, limit: number, options?: FieldOptions): Field<number> {
  return single({ ...options, kind: "float", bytes: 4, step, limit }, zero, readFloat, writeFloat);
}

/** Three of those. */
export function vec3(step: number, limit: number, options?: FieldOptions): Field<abi.Vec3> {
  return ofLayout(abi.Vec3, { ...options, kind: "vec3", step, limit }, origin);
}

/** Degrees, in 2^`bits` steps to the turn. */
export function angle(options?: FieldOptions & { bits?: number }): Field<number> {
  return single({ ...options, kind: "angle", bytes: 4 }, zero, readFloat, writeFloat);
}

/** Pitch and yaw, with z up. Yaw 0 faces +x and 90 faces +y; positive pitch looks down. */
export function angles(options?: FieldOptions & { bits?: number }): Field<abi.Angles> {
  return ofLayout(abi.Angles, { ...options, kind: "angles" }, () => ({ pitch: 0, yaw: 0 }));
}

export function quat(options?: FieldOptions & { step?: number }): Field<abi.Quat> {
  return ofLayout(abi.Quat, { ...options, kind: "quat" }, () => ({ x: 0, y: 0, z: 0, w: 1 }));
}

/** Up to so many bytes of UTF-8. A longer string is cut between two characters. */
export function text(bytes: number, options?: FieldOptions): Field<string> {
  return single(
    { ...options, kind: "text", bytes },
    () => "",
    (at) => readText(at, bytes),
    (at, value) => writeText(at, bytes, value),
  );
}

export function tick(options?: FieldOptions): Field<number> {
  return single({ ...options, kind: "tick", bytes: 8 }, zero, readInt64, writeInt64);
}

export function entityId(options?: FieldOptions): Field<EntityId> {
  return single(
    { ...options, kind: "entityId", bytes: 4 },
    zero,
    (at) => heap.view.getUint32(at, true),
    (at, id) => heap.view.setUint32(at, id, true),
  );
}

export function clientId(options?: FieldOptions): Field<ClientId> {
  return single(
    { ...options, kind: "clientId", bytes: 2 },
    () => nobody,
    (at) => heap.view.getUint16(at, true),
    (at, id) => heap.view.setUint16(at, id, true),
  );
}

/** `limit` bounds its position, by default at 32,768. */
export type BodyOptions = Partial<Pick<abi.FieldDef, "limit" | "othersStep" | "reach">>;

/** All of Quake's movement that lasts from one command to the next. */
export function quakeBody(options?: BodyOptions): Field<abi.QuakeBody> {
  const initial = (): abi.QuakeBody => ({
    origin: origin(),
    velocity: origin(),
    box: { min: origin(), max: origin() },
    waterJumpLeft: 0,
    onGround: false,
    jumpHeld: false,
  });
  return ofLayout(abi.QuakeBody, { ...options, kind: "quakeBody" }, initial);
}

/** A projectile's state. */
export function flight(options?: BodyOptions): Field<abi.Flight> {
  const initial = (): abi.Flight => ({
    position: origin(),
    velocity: origin(),
    time: 0,
    launched: 0,
    travelled: 0,
    pierced: [0, 0, 0],
    piercedCount: 0,
  });
  return ofLayout(abi.Flight, { ...options, kind: "flight" }, initial);
}

/** Ticks and flights hold 64-bit integers. */
const aligned = (offset: number, size: number): number => (size % 8 === 0 ? (offset + 7) & ~7 : offset);

/** An object with these members. */
export function struct<F extends Fields>(fields: F): Field<ValuesOf<F>> {
  let size = 0;
  const members = Object.entries(fields).map(([name, field]) => {
    const offset = aligned(size, field.size);
    size = offset + field.size;
    return { name, field, offset };
  });
  const initial = (): ValuesOf<F> =>
    Object.fromEntries(members.map(({ name, field }) => [name, field.initial()])) as ValuesOf<F>;
  const template = initial();
  return {
    size: Math.max(8, aligned(size, 8)),
    initial,
    read(at) {
      const values: Record<string, unknown> = { ...template };
      for (const { name, field, offset } of members) values[name] = field.read(at + offset);
      return values as ValuesOf<F>;
    },
    write(at, values) {
      for (const { name, field, offset } of members) field.write(at + offset, values[name] ?? field.initial());
    },
    describe: (outer, start) =>
      members.flatMap(({ name, field, offset }) => field.describe(outer ? `${outer}.${name}` : name, start + offset)),
  };
}

/** Exactly `count` items. */
export function array<T>(item: Field<T>, count: number): Field<T[]> {
  const places = Array.from({ length: count }, (_, i) => i * item.size);
  return {
    size: item.size * count,
    initial: () => places.map(() => item.initial()),
    read: (at) => places.map((place) => item.read(at + place)),
    write(at, items) {
      if (items.length !== count) throw new RangeError(`this array must have ${count} items, not ${items.length}`);
      places.forEach((place, i) => item.write(at + place, items[i]));
    },
    describe: (name, offset) => places.flatMap((place, i) => item.describe(`${name}[${i}]`, offset + place)),
  };
}
