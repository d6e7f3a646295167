import * as abi from "./abi.g.js";
import type { ClientId, EntityId } from "./fields.js";
import { End, type Event, fetchAll, fetchEvents, fetchOne, type Game, removeUser } from "./game.js";
import { putKey } from "./keys.js";
import { heap, put, putBytes, scoped, take, takeZeroed } from "./memory.js";
import type { Type } from "./types.js";
import { View } from "./view.js";
import { check, nanoseconds, native, tb } from "./wasm.js";

export type ConnectionState = abi.ConnectionState;
/** Its times are milliseconds, and `serverTime` is a tick with a fraction. */
export type ClientInfo = abi.ClientInfo;
export type Correction = abi.Correction;

/** Times are milliseconds, and keys are 64 hexadecimal digits. Defaults are in brackets. */
export interface ClientConfig extends Partial<
  Pick<abi.ClientConfig, "name" | "packetRate" | "deadReckon" | "fade" | "timeout" | "password">
> {
  /** Refuses any other server [whoever answers first is trusted]. */
  serverKey?: string;
  /** The player's lasting identity, from `generateKey` [a new one]. */
  secretKey?: string;
  /** Up to 512 bytes for the server's `admit`. */
  credentials?: Uint8Array;
}

/** @internal */
export function putClientConfig(config: ClientConfig, end: End): number {
  const { name, packetRate, deadReckon, fade, timeout, password, credentials = new Uint8Array() } = config;
  const keys = { serverKey: putKey(config.serverKey), secretKey: putKey(config.secretKey) };
  return put(abi.ClientConfig, {
    name,
    packetRate,
    deadReckon,
    fade,
    timeout,
    password,
    ...keys,
    credentials: putBytes(credentials),
    credentialsSize: credentials.length,
    user: end.user,
  });
}

/**
 * One player's end of a match. Each frame: give it `input`, `update` it, and draw its `view`. Its lists are of the
 * last update. `connect` makes one that has a transport; with the constructor, you bring your own.
 */
export class Client {
  readonly #end: End;
  readonly #handle: bigint;
  readonly #game: bigint = 0n;
  readonly #send?: (datagram: Uint8Array<ArrayBuffer>) => void;

  /** Begins to connect. `send` takes each datagram for the server, whose bytes last for the call. */
  constructor(game: Game, send: (datagram: Uint8Array<ArrayBuffer>) => void, config?: ClientConfig, now?: number);
  /** @internal For a client that a lab drives. */
  constructor(end: End, handle: bigint);
  constructor(
    game: Game | End,
    send: bigint | ((datagram: Uint8Array<ArrayBuffer>) => void),
    config: ClientConfig = {},
    now = performance.now(),
  ) {
    const end = (this.#end = game instanceof End ? game : new End(game));
    end.owner = this;
    if (typeof send === "bigint") {
      this.#handle = send;
      return;
    }
    this.#send = send;
    ({ game: this.#game, handle: this.#handle } = end.create((made, result) =>
      native.tb_client_create(tb, made, putClientConfig(config, end), nanoseconds(now), result),
    ));
  }

  /** Feeds it one datagram from the server. Times are those of `performance.now()`, and never go back. */
  receive(datagram: Uint8Array, now = performance.now()): void {
    scoped(() =>
      check(
        native.tb_client_receive(
          tb,
          this.#handle,
          nanoseconds(now),
          takeZeroed(abi.Address.size),
          putBytes(datagram),
          datagram.length,
        ),
      ),
    );
  }

  /** Sets what the player asks for now. Call it each frame, or more often so that no short press is missed. */
  input<State>(type: Type<State, "command">, input: Partial<State>): void {
    scoped(() => check(native.tb_client_input(tb, this.#handle, type.put(input), this.#end.sizeOf(type, "command"))));
  }

  /** Cuts the time since the last call into commands, predicts and sends them, and builds the next frame. */
  update(now = performance.now()): void {
    check(native.tb_client_update(tb, this.#handle, nanoseconds(now)));
    scoped(() => {
      const at = take(abi.Datagram.size);
      const start = at + abi.Datagram.offsets.bytes;
      while (check(native.tb_client_next_datagram(tb, this.#handle, at)))
        this.#send?.(
          heap.bytes.subarray(
            start,
            start + heap.view.getUint32(at + abi.Datagram.offsets.length, true),
          ) as Uint8Array<ArrayBuffer>,
        );
    });
  }

  /** Stops giving commands, and says goodbye once the last has run, within two seconds. Keep updating. */
  leave(): void {
    check(native.tb_client_leave(tb, this.#handle));
  }

  /** Frees it. Nothing else does. */
  destroy(): void {
    check(native.tb_client_destroy(tb, this.#handle));
    check(native.tb_game_destroy(tb, this.#game));
    removeUser(this.#end.user);
  }

  get info(): ClientInfo {
    return this.#readInfo((at) => abi.ClientInfo.read(at));
  }

  get state(): ConnectionState {
    return this.#readInfo((at) =>
      abi.ConnectionState.nameOf(heap.view.getInt32(at + abi.ClientInfo.offsets.state, true)),
    );
  }

  /** It is known from "loading" on. */
  get id(): ClientId {
    return this.#readInfo((at) => heap.view.getUint16(at + abi.ClientInfo.offsets.id, true));
  }

  /** The view to draw. It is empty until the client plays. */
  view(): View {
    return new View(this.#end, (at) => native.tb_client_view(tb, this.#handle, at));
  }

  /** The input to point this frame's camera with: the latest, rounded as commands will carry it. */
  look<State>(type: Type<State, "command">): State {
    return fetchOne(type, (at) =>
      native.tb_client_look(tb, this.#handle, at, this.#end.sizeOf(type, "command")),
    ) as State;
  }

  tuning<State>(type: Type<State, "tuning">): State {
    return fetchOne(type, (at) =>
      native.tb_client_tuning(tb, this.#handle, at, this.#end.sizeOf(type, "tuning")),
    ) as State;
  }

  /** The entities that entered the view with this frame. */
  spawned(): EntityId[] {
    return fetchAll(
      4,
      (index, at) => native.tb_client_spawned(tb, this.#handle, index, at),
      (at) => heap.view.getUint32(at, true),
    );
  }

  despawned(): EntityId[] {
    return fetchAll(
      4,
      (index, at) => native.tb_client_despawned(tb, this.#handle, index, at),
      (at) => heap.view.getUint32(at, true),
    );
  }

  /** Each field in which the prediction differed from the server's state. */
  corrections(): Correction[] {
    return fetchAll(
      abi.Correction.size,
      (index, at) => native.tb_client_correction(tb, this.#handle, index, at),
      (at) => abi.Correction.read(at),
    );
  }

  /** Each event is reported once as "started", however often it is replayed, and later as "confirmed" or "cancelled". */
  events<State>(type: Type<State, "event">): [Event, State][] {
    const id = this.#end.idOf(type);
    return fetchEvents(type, (index, event, payload) =>
      native.tb_client_event(tb, this.#handle, id, index, event, payload, type.size),
    );
  }

  /** Those from the server that arrived for this frame. */
  messages<State>(type: Type<State, "message">): State[] {
    const id = this.#end.idOf(type);
    return fetchAll(
      type.size,
      (index, at) => native.tb_client_message(tb, this.#handle, id, index, at, type.size),
      type.field.read,
    );
  }

  /** Returns false, and sends nothing, if the client is neither loading nor playing, or 16 kB are unacknowledged. */
  send<State>(type: Type<State, "message">, message: Partial<State>): boolean {
    return scoped(() =>
      check(native.tb_client_send(tb, this.#handle, this.#end.idOf(type), type.put(message), type.size)),
    );
  }

  #readInfo<T>(read: (at: number) => T): T {
    return scoped(() => {
      const at = take(abi.ClientInfo.size);
      abi.ClientInfo.write(at, {});
      check(native.tb_client_get_info(tb, this.#handle, at));
      return read(at);
    });
  }
}
