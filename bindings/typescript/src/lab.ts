import * as abi from "./abi.g.js";
import { Client, type ClientConfig, putClientConfig } from "./client.js";
import { End, endOf, fetchAll, type Game, removeUser } from "./game.js";
import { LabRecording } from "./lab_recording.js";
import { put, scoped, take } from "./memory.js";
import { putServerConfig, Server, type ServerConfig } from "./server.js";
import { check, nanoseconds, native, readHandle, supply, tb, TickbackError } from "./wasm.js";

/** One simulated player's machine and link. Times are milliseconds, and chances are from 0 to 1. */
export type Seat = Partial<Omit<abi.Seat, "beforeFrame" | "afterFrame">>;

export type ShotTotals = abi.ShotTotals;

/** Stands in for a player's frame loop. `now` is that player's own clock, in milliseconds, which starts anywhere. */
export interface Pilot {
  /** Give the client its input here. */
  beforeFrame?(client: Client, now: number): void;
  /** Look at its view and its events here. */
  afterFrame?(client: Client, now: number): void;
}

export interface LabConfig extends ServerConfig {
  /** Seeds all keys and all random choices [1]. */
  seed?: number;
  /** Turns on the step check: each of the server's steps is run twice more on this game, which is made as a client's is. */
  twin?: Game;
}

const pilots = new WeakMap<End, { pilot: Pilot; server: Server }>();

function runPilot(user: number, hook: keyof Pilot, now: bigint): void {
  const end = endOf(user);
  const seated = pilots.get(end);
  try {
    seated?.pilot[hook]?.(end.owner as Client, Number(now) / 1e6);
  } finally {
    seated?.server.loans.recall();
  }
}

supply("beforeFrame", (_tb: number, _client: bigint, now: bigint, user: number) => runPilot(user, "beforeFrame", now));
supply("afterFrame", (_tb: number, _client: bigint, now: bigint, user: number) => runPilot(user, "afterFrame", now));

function putSeat(seat: Seat): number {
  const at = put(abi.Seat, seat);
  native.ts_fill_seat(at);
  return at;
}

/** A whole match in virtual time, over simulated links. One seed and one sequence of calls give one result. */
export class Lab {
  readonly server: Server;
  readonly #ends: End[];
  readonly #game: bigint;
  readonly #handle: bigint;
  readonly #recording: LabRecording | undefined;
  readonly #clients = new Map<Client, bigint>();

  constructor(game: Game, config: LabConfig = {}) {
    const end = new End(game);
    this.#ends = [end];
    this.server = new Server(end, undefined, config);
    const setup = {
      seed: config.seed ?? 1,
      checkSteps: config.twin !== undefined,
      twinUser: config.twin && this.#endFor(config.twin).user,
    };
    ({ game: this.#game, handle: this.#handle } = end.create((made, result) =>
      native.tb_lab_create(tb, made, putServerConfig(config, end), put(abi.LabConfig, setup), result),
    ));
    this.#recording = LabRecording.startIfAsked(this.server.handle);
  }

  /** Adds a client, which the lab feeds and updates. */
  add(game: Game, pilot: Pilot = {}, seat: Seat = {}, config: ClientConfig = {}): Client {
    const end = this.#endFor(game);
    const handle = scoped(() => {
      const result = take(8);
      check(native.tb_lab_add(tb, this.#handle, putClientConfig(config, end), putSeat(seat), result));
      return readHandle(result);
    });
    pilots.set(end, { pilot, server: this.server });
    const client = new Client(end, handle);
    this.#clients.set(client, handle);
    return client;
  }

  /** Gives a client another machine and link from now on. */
  reseat(client: Client, seat: Seat): void {
    scoped(() => check(native.tb_lab_reseat(tb, this.#handle, this.#clients.get(client) ?? 0n, putSeat(seat))));
  }

  run(milliseconds: number): void {
    this.server.loans.recall();
    check(native.tb_lab_run(tb, this.#handle, nanoseconds(milliseconds)));
    this.#recording?.flush();
  }

  /** Runs until every client is playing or has given up, for a minute at most. True if all play. */
  runUntilPlaying(): boolean {
    this.server.loans.recall();
    return check(native.tb_lab_run_until_playing(tb, this.#handle));
  }

  /** Has every client leave, and runs until all have gone. */
  finish(): void {
    this.server.loans.recall();
    check(native.tb_lab_finish(tb, this.#handle));
  }

  /** How the screens and the server compare on the shots so far. Call `finish` first, so that none is on its way. */
  shots(): ShotTotals {
    return scoped(() => {
      const at = put(abi.ShotTotals);
      check(native.tb_lab_shots(tb, this.#handle, at));
      return abi.ShotTotals.read(at);
    });
  }

  /** What the step check has found: a line for each field or event that a client cannot be sure to predict. */
  stepFaults(): string[] {
    return fetchAll(
      abi.StepFault.size,
      (index, at) => native.tb_lab_step_fault(tb, this.#handle, index, at),
      (at) => abi.StepFault.read(at).line,
    );
  }

  /** Frees it, with its server and clients. Nothing else does. */
  destroy(): void {
    this.server.loans.recall();
    this.#recording?.stop();
    check(native.tb_lab_destroy(tb, this.#handle));
    check(native.tb_game_destroy(tb, this.#game));
    for (const end of this.#ends) removeUser(end.user);
  }

  #endFor(game: Game): End {
    const { types } = this.#ends[0].game;
    if (game.types.length !== types.length || game.types.some((type, i) => type !== types[i]))
      throw new TickbackError(
        "every game in a lab must have the very same type objects, in the same order, so define them once",
      );
    const end = new End(game);
    this.#ends.push(end);
    return end;
  }
}
