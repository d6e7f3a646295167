import * as abi from "./abi.g.js";
import { type ClientId, type EntityId, nobody } from "./fields.js";
import {
  End,
  type Entity,
  type Event,
  fetchAll,
  fetchBatches,
  fetchEvents,
  fetchId,
  fetchOne,
  type Game,
  removeUser,
} from "./game.js";
import { putKey } from "./keys.js";
import { Loans } from "./loans.js";
import type { Vec3 } from "./math.js";
import { bytesOf, heap, put, putBytes, putText, scoped, take } from "./memory.js";
import type { Type } from "./types.js";
import { check, nanoseconds, native, requireFull, tb } from "./wasm.js";

/** Who a datagram is from or for. The server only compares addresses, so your own transport can put any name in one. */
export type Address = abi.Address;
export type ServerInfo = abi.ServerInfo;
export type PlayerInfo = abi.PlayerInfo;

/** A client that has proved its key, and asks for a seat. */
export interface Applicant {
  address: Address;
  key: string;
  name: string;
  credentials: Uint8Array;
  /** Empty if it gave none. */
  password: string;
}

/** Times are milliseconds. Defaults are in brackets. */
export interface ServerConfig extends Partial<
  Pick<
    abi.ServerConfig,
    | "maxClients"
    | "tickRate"
    | "snapshotRate"
    | "bytesPerSecond"
    | "rewind"
    | "maxRewind"
    | "timeout"
    | "loadTimeout"
    | "motd"
  >
> {
  /** What `Game.load` is given on both ends. A string is sent as UTF-8. */
  level?: Uint8Array | string;
  /** The server's lasting identity, from `generateKey` [a new one]. */
  secretKey?: string;
  /** Returns nothing to admit a client, or what to tell it. If it throws, the client is refused [admit everyone]. */
  admit?: (applicant: Applicant) => string | undefined;
}

/** @internal */
export function putServerConfig(config: ServerConfig, end: End): number {
  const { maxClients, tickRate, snapshotRate, bytesPerSecond, rewind, maxRewind, timeout, loadTimeout, motd } = config;
  const level = bytesOf(config.level ?? "");
  const at = put(abi.ServerConfig, {
    ...{ maxClients, tickRate, snapshotRate, bytesPerSecond, rewind, maxRewind, timeout, loadTimeout, motd },
    ...{ level: putBytes(level), levelSize: level.length, secretKey: putKey(config.secretKey), user: end.user },
  });
  if (config.admit) native.ts_fill_server(at);
  return at;
}

/**
 * The authoritative end of a match. `serve` makes one that has a transport; with the constructor, you bring your own.
 * Entities are plain objects to change in place. Each lasts to the end of the hook that got it, or outside a hook
 * until the next update.
 */
export class Server {
  readonly #end: End;
  readonly #game: bigint = 0n;
  #seats = 0;
  readonly #send?: (datagram: Uint8Array, to: Address) => void;
  /** @internal The library's first call of a hook sets it. */
  handle = 0n;
  /** @internal */
  readonly loans = new Loans();
  /** @internal */
  readonly admit: ServerConfig["admit"];
  /** @internal Set while a hook runs that may only look. */
  isReadOnly = false;

  /** Calls the game's `load` and `begin`. `send` takes each datagram for a client, whose bytes last for the call. */
  constructor(game: Game, send: (datagram: Uint8Array, to: Address) => void, config?: ServerConfig, now?: number);
  /** @internal For a server that a lab drives. */
  constructor(end: End, send: undefined, config: ServerConfig);
  constructor(
    game: Game | End,
    send?: (datagram: Uint8Array, to: Address) => void,
    config: ServerConfig = {},
    now = performance.now(),
  ) {
    requireFull();
    const end = (this.#end = game instanceof End ? game : new End(game));
    end.owner = this;
    this.admit = config.admit;
    this.#send = send;
    if (game instanceof End) return;
    ({ game: this.#game, handle: this.handle } = end.create((made, result) =>
      native.tb_server_create(tb, made, putServerConfig(config, end), nanoseconds(now), result),
    ));
  }

  /** Feeds it one datagram, of any length and content. Times are those of `performance.now()`, and never go back. */
  receive(datagram: Uint8Array, from: Address, now = performance.now()): void {
    scoped(() =>
      check(
        native.tb_server_receive(
          tb,
          this.handle,
          nanoseconds(now),
          put(abi.Address, from),
          putBytes(datagram),
          datagram.length,
        ),
      ),
    );
  }

  /** Runs the ticks that are due, and sends what they give. */
  update(now = performance.now()): void {
    this.loans.recall();
    check(native.tb_server_update(tb, this.handle, nanoseconds(now)));
    this.#flush();
  }

  /** Says goodbye to every client at once. */
  shutDown(): void {
    this.loans.recall();
    check(native.tb_server_shut_down(tb, this.handle));
    this.#flush();
  }

  /** Frees it. Nothing else does. */
  destroy(): void {
    this.loans.recall();
    check(native.tb_server_destroy(tb, this.handle));
    check(native.tb_game_destroy(tb, this.#game));
    removeUser(this.#end.user);
  }

  get info(): ServerInfo {
    return scoped(() => {
      const at = put(abi.ServerInfo);
      check(native.tb_server_get_info(tb, this.handle, at));
      return abi.ServerInfo.read(at);
    });
  }

  /** The tick that is running, or else the last that ran. */
  get tick(): number {
    return this.info.tick;
  }

  /** Nothing if nobody has that seat. Its name is as the client gave it, so show it as text and nothing more. */
  player(client: ClientId): PlayerInfo | undefined {
    if (!this.#hasSeat(client)) return undefined;
    return scoped(() => {
      const at = put(abi.PlayerInfo);
      return check(native.tb_server_get_player(tb, this.handle, client, at)) ? abi.PlayerInfo.read(at) : undefined;
    });
  }

  /** Disconnects a client at the end of the tick. */
  kick(client: ClientId, why: string): void {
    if (this.#hasSeat(client)) scoped(() => check(native.tb_server_kick(tb, this.handle, client, putText(why))));
  }

  /** For `leave`: keeps the client's entities, and gives them back before `join` if its key returns in time. */
  holdSeat(client: ClientId, milliseconds = 60_000): void {
    this.loans.write();
    check(native.tb_server_hold_seat(tb, this.handle, client, nanoseconds(milliseconds)));
  }

  /** From 1 to 255, or 0 for none. */
  setTeam(client: ClientId, team: number): void {
    if ((team & 255) !== team) throw new RangeError(`a team is from 0 to 255, not ${team}`);
    check(native.tb_server_set_team(tb, this.handle, client, team));
  }

  /** Entities that are located further away than `radius` are not sent to this client. */
  setFocus(client: ClientId, centre: Vec3, radius: number): void {
    scoped(() => check(native.tb_server_set_focus(tb, this.handle, client, put(abi.Focus, { centre, radius }))));
  }

  /** Despawns everything, calls `load` and `begin`, and has each client load the level. */
  changeLevel(level: Uint8Array | string): void {
    this.loans.recall();
    const bytes = bytesOf(level);
    scoped(() => check(native.tb_server_change_level(tb, this.handle, putBytes(bytes), bytes.length)));
  }

  /** Stops or restarts game time, about a round trip from now. */
  setPaused(paused: boolean): void {
    check(native.tb_server_set_paused(tb, this.handle, Number(paused)));
  }

  tuning<State>(type: Type<State, "tuning">): State {
    return fetchOne(type, (at) =>
      native.tb_server_tuning(tb, this.handle, at, this.#end.sizeOf(type, "tuning")),
    ) as State;
  }

  /** Changes these values of the tuning a second from now, or at once if no client is playing. */
  retune<State>(type: Type<State, "tuning">, changes: Partial<State>): void {
    scoped(() =>
      check(native.tb_server_retune(tb, this.handle, type.put({ ...this.tuning(type), ...changes }), type.size)),
    );
  }

  /** Returns 0 if the type's capacity is used up, or the owner is not playing. */
  spawn<State>(type: Type<State, "entity">, state: Partial<State>, owner: ClientId = nobody): EntityId {
    return fetchId((id) =>
      native.tb_server_spawn(tb, this.handle, this.#end.idOf(type), owner, type.put(state), type.size, id),
    );
  }

  despawn(id: EntityId): void {
    this.loans.settle(id);
    check(native.tb_server_despawn(tb, this.handle, id));
  }

  /** Starts a new life: the entity keeps its state and gets a new id, so shots at the old life find nothing. */
  respawn(id: EntityId): EntityId {
    this.loans.write();
    const reborn = fetchId((at) => native.tb_server_respawn(tb, this.handle, id, at));
    this.loans.rename(id, reborn);
    return reborn;
  }

  find<State>(type: Type<State, "entity">, id: EntityId): State | undefined {
    const typeId = this.#end.idOf(type);
    if (this.isReadOnly)
      return fetchOne(type, (at) => native.tb_server_find(tb, this.handle, typeId, id, at, type.size));
    const at = fetchId((place) => native.tb_server_borrow(tb, this.handle, typeId, id, place, type.size));
    return at === 0 ? undefined : this.loans.lend(type, id, at).state;
  }

  all<State>(type: Type<State, "entity">): Entity<State>[] {
    const id = this.#end.idOf(type);
    return this.#list(type, (batch) => native.tb_server_next_batch(tb, this.handle, id, batch, type.size));
  }

  ownedBy<State>(type: Type<State, "entity">, client: ClientId): Entity<State>[] {
    if (!this.#hasSeat(client)) return [];
    const id = this.#end.idOf(type);
    return this.#list(type, (batch) =>
      native.tb_server_next_owned_batch(tb, this.handle, id, client, batch, type.size),
    );
  }

  /** `nobody` for an entity that has no owner, or is gone. */
  owner(id: EntityId): ClientId {
    return fetchId((at) => native.tb_server_owner(tb, this.handle, id, at));
  }

  /** Gives a transferable entity to a client, or to `nobody`. False if that cannot be done. */
  transfer(type: Type<unknown, "entity">, id: EntityId, to: ClientId): boolean {
    this.loans.write();
    return (
      (to === nobody || this.#hasSeat(to)) &&
      check(native.tb_server_transfer(tb, this.handle, this.#end.idOf(type), id, to))
    );
  }

  /** Lets an unowned entity sleep, so that it costs nothing in ticks and snapshots. Any change wakes it. */
  sleep(id: EntityId): boolean {
    this.loans.write();
    return check(native.tb_server_sleep(tb, this.handle, id));
  }

  /** For `resolve`: what this tick's steps emitted. */
  events<State>(type: Type<State, "event">): [Event, State][] {
    const id = this.#end.idOf(type);
    return fetchEvents(type, (index, event, payload) =>
      native.tb_server_event(tb, this.handle, id, index, event, payload, type.size),
    );
  }

  /** Sends an event to its type's audience. One about `nobody` goes to everyone. */
  emit<State>(type: Type<State, "event">, event: Partial<State>, about: ClientId = nobody): void {
    scoped(() =>
      check(native.tb_server_emit(tb, this.handle, this.#end.idOf(type), about, type.put(event), type.size)),
    );
  }

  /** Sends an effect to a player, which runs it about a round trip from now. False if it is not playing, or has 128 waiting. */
  apply<State>(to: ClientId, type: Type<State, "effect">, effect: Partial<State>): boolean {
    return (
      this.#hasSeat(to) &&
      scoped(() =>
        check(native.tb_server_apply(tb, this.handle, this.#end.idOf(type), to, type.put(effect), type.size)),
      )
    );
  }

  /** For `tickWorld` or `resolve`: the messages that have arrived since the last tick, each with its sender. */
  messages<State>(type: Type<State, "message">): [ClientId, State][] {
    const id = this.#end.idOf(type);
    return fetchAll(
      8 + type.size,
      (index, at) => native.tb_server_message(tb, this.handle, id, index, at, at + 8, type.size),
      (at) => [heap.view.getUint16(at, true), type.field.read(at + 8)],
    );
  }

  /** Sends a reliable message. False if the client has 1 MiB of them waiting. */
  send<State>(to: ClientId, type: Type<State, "message">, message: Partial<State>): boolean {
    return (
      this.#hasSeat(to) &&
      scoped(() =>
        check(native.tb_server_send(tb, this.handle, this.#end.idOf(type), to, type.put(message), type.size)),
      )
    );
  }

  broadcast<State>(type: Type<State, "message">, message: Partial<State>): boolean {
    return scoped(() =>
      check(native.tb_server_broadcast(tb, this.handle, this.#end.idOf(type), type.put(message), type.size)),
    );
  }

  /** A seat from a client's message can be any number, and must not make a hook throw. */
  #hasSeat(client: ClientId): boolean {
    return Number.isInteger(client) && client >= 0 && client < (this.#seats ||= this.info.maxClients);
  }

  #list<State>(type: Type<State>, next: (batch: number) => number): Entity<State>[] {
    return fetchBatches(next, (id, at) =>
      this.isReadOnly ? { id, state: type.field.read(at) } : this.loans.lend(type, id, at),
    );
  }

  #flush(): void {
    scoped(() => {
      const at = take(abi.Datagram.size);
      const start = at + abi.Datagram.offsets.bytes;
      while (check(native.tb_server_next_datagram(tb, this.handle, at))) {
        const to = abi.Address.read(at);
        this.#send?.(
          heap.bytes.subarray(start, start + heap.view.getUint32(at + abi.Datagram.offsets.length, true)),
          to,
        );
      }
    });
  }
}
