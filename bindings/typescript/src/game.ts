// A game's rules, and what ties them to one server or client.

import * as abi from "./abi.g.js";
import type { ClientId, EntityId } from "./fields.js";
import { heap, put, scoped, take, takeZeroed } from "./memory.js";
import type { Server } from "./server.js";
import type { Step } from "./step.js";
import type { Role, Type } from "./types.js";
import { check, native, readHandle, tb, TickbackError } from "./wasm.js";

export type Reason = abi.Reason;
export type Viewer = abi.Viewer;
/** When an event happened, whose step emitted it, and on a client whether it has just started or been settled. */
export type Event = abi.Event;

/** A game's types and rules. If it keeps anything, such as its level, give each server and client one of its own. */
export interface Game {
  /** A client and a server must have the same, in the same order. */
  readonly types: readonly Type[];

  /** Takes the level, on both ends. A client should not trust it. To refuse it, throw. */
  load?(level: Uint8Array): void;
  /** Runs one command, on both ends. The outcome must depend only on `step` and on the level. */
  step(step: Step): void;

  /** A level has begun, with no entities in it. This and all below run on the server alone. */
  begin?(server: Server): void;
  /** A client has loaded the level: spawn its player. */
  join?(server: Server, client: ClientId): void;
  /** Moves what no client owns, before the tick's steps. */
  tickWorld?(server: Server): void;
  /** Acts on the steps' events. Apply damage here. */
  resolve?(server: Server): void;
  /** A client that joined has gone. Its entities are despawned after this returns. */
  leave?(server: Server, client: ClientId, reason: Reason): void;
  /** The priority of an entity for one client, by default 1. 0 withholds it. It must not change the server. */
  relevance?(server: Server, viewer: Viewer, entity: EntityId): number;
}

export interface Entity<State> {
  readonly id: EntityId;
  readonly state: State;
}

/** What the library's callbacks are given to find their way back: a server, a client, a lab's twin or a world. */
const users = new Map<number, unknown>();
let lastUser = 0;

export function addUser(user: unknown): number {
  users.set(++lastUser, user);
  return lastUser;
}

export function removeUser(key: number): void {
  users.delete(key);
}

export function userOf(key: number): unknown {
  return users.get(key);
}

/** One game on one end of a connection: a server or a client. `user` is the key that C callbacks are given. */
export class End {
  readonly user = addUser(this);
  /** The Server or Client, once there is one. */
  owner: unknown;
  readonly #ids = new Map<Type<unknown>, number>();

  constructor(readonly game: Game) {
    game.types.forEach((type, id) => this.#ids.set(type, id));
  }

  idOf(type: Type<unknown>): number {
    const id = this.#ids.get(type);
    if (id === undefined) throw new TickbackError(`${type.name} is not among the game's types`);
    return id;
  }

  /** Refuses a type that is not the game's command, or its tuning. */
  sizeOf(type: Type<unknown>, role: Role): number {
    this.idOf(type);
    if (type.role !== role) throw new TickbackError(`${type.name} is not the game's ${role}`);
    return type.size;
  }

  /** Makes a tb_game, and then the object that uses it. Both are the caller's to destroy. */
  create(make: (game: bigint, result: number) => number): { game: bigint; handle: bigint } {
    let game = 0n;
    try {
      return scoped(() => {
        const { types } = this.game;
        const table = takeZeroed(abi.TypeDef.size * types.length);
        types.forEach((type, id) => type.describe(table + id * abi.TypeDef.size));
        const def = put(abi.GameDef, { types: table, typeCount: types.length });
        native.ts_fill_game(def, this.game.relevance !== undefined);
        const result = take(8);
        check(native.tb_game_create(tb, def, result));
        game = readHandle(result);
        check(make(game, result));
        return { game, handle: readHandle(result) };
      });
    } catch (error) {
      if (game !== 0n) native.tb_game_destroy(tb, game);
      removeUser(this.user);
      throw error;
    }
  }
}

export function endOf(user: number): End {
  return userOf(user) as End;
}

/** Copies out the one state that `fetch` gives, if it gives one. */
export function fetchOne<State>(type: Type<State>, fetch: (state: number) => number): State | undefined {
  return scoped(() => {
    const at = take(type.size);
    return check(fetch(at)) ? type.field.read(at) : undefined;
  });
}

/** Calls `fetch` with each index until it has no more, and reads each item from `size` bytes of scratch space. */
export function fetchAll<Item>(
  size: number,
  fetch: (index: number, at: number) => number,
  read: (at: number) => Item,
): Item[] {
  return scoped(() => {
    const at = take(size);
    const items: Item[] = [];
    while (check(fetch(items.length, at))) items.push(read(at));
    return items;
  });
}

/** Lists events, each with its report. */
export function fetchEvents<State>(
  type: Type<State>,
  fetch: (index: number, event: number, payload: number) => number,
): [Event, State][] {
  return fetchAll(
    abi.Event.size + type.size,
    (index, at) => fetch(index, at, at + abi.Event.size),
    (at) => [abi.Event.read(at), type.field.read(at + abi.Event.size)],
  );
}

/** Lists the entities of all the batches that `next` gives. `make` is given each one's id and address. */
export function fetchBatches<Item>(next: (batch: number) => number, make: (id: EntityId, at: number) => Item): Item[] {
  return scoped(() => {
    const place = takeZeroed(abi.Batch.size);
    const items: Item[] = [];
    while (check(next(place))) {
      const { entities, states, count, stride, isLast } = abi.Batch.read(place);
      for (let i = 0; i < count; ++i) {
        const id = heap.view.getUint32(entities + 4 * i, true);
        if (id !== 0) items.push(make(id, states + i * stride));
      }
      if (isLast) break;
    }
    return items;
  });
}

/** Returns the id or the address that `fetch` writes, or 0 if it has none to give. */
export function fetchId(fetch: (id: number) => number): EntityId {
  return scoped(() => {
    const at = takeZeroed(4);
    return check(fetch(at)) ? heap.view.getUint32(at, true) : 0;
  });
}
