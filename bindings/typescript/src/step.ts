import * as abi from "./abi.g.js";
import type { ClientId, EntityId } from "./fields.js";
import { type End, type Entity, fetchAll, fetchBatches, fetchId, fetchOne } from "./game.js";
import type { Loans } from "./loans.js";
import type { Vec3 } from "./math.js";
import { put, scoped } from "./memory.js";
import type { Type } from "./types.js";
import { View } from "./view.js";
import { check, native, tb } from "./wasm.js";

/**
 * One command of one client. It reaches only what that client can know, which is why it can be predicted. Change the
 * client's own entities in place. Neither they nor the step may be kept once it has ended.
 */
export class Step {
  readonly #end: End;
  readonly #loans: Loans;
  #info?: abi.StepInfo;
  /** @internal */
  readonly handle: bigint;

  /** @internal */
  constructor(end: End, handle: bigint, loans: Loans) {
    this.#end = end;
    this.#loans = loans;
    this.handle = handle;
  }

  get client(): ClientId {
    return this.#fetchInfo().client;
  }

  /** The tick at which the command is due. It is the same on both ends. */
  get tick(): number {
    return this.#fetchInfo().tick;
  }

  /** Ticks a second. */
  get tickRate(): number {
    return this.#fetchInfo().tickRate;
  }

  /** One tick, in seconds. */
  get dt(): number {
    return 1 / this.#fetchInfo().tickRate;
  }

  /** True for the one run of this command whose outcome stands. Use it only to write logs and the like. */
  get isAuthoritative(): boolean {
    return check(native.tb_step_is_authoritative(tb, this.handle));
  }

  input<State>(type: Type<State, "command">): State {
    return fetchOne(type, (at) =>
      native.tb_step_input(tb, this.handle, at, this.#end.sizeOf(type, "command")),
    ) as State;
  }

  tuning<State>(type: Type<State, "tuning">): State {
    return fetchOne(type, (at) =>
      native.tb_step_tuning(tb, this.handle, at, this.#end.sizeOf(type, "tuning")),
    ) as State;
  }

  /** The effects that this command runs, oldest first. */
  effects<State>(type: Type<State, "effect">): State[] {
    const id = this.#end.idOf(type);
    return fetchAll(
      type.size,
      (index, at) => native.tb_step_effect(tb, this.handle, id, index, at, type.size),
      type.field.read,
    );
  }

  /** The client's entities of a type. Of a shared type, copies of those that it is predicting: change one with `touch`. */
  own<State>(type: Type<State, "entity">): Entity<State>[] {
    const id = this.#end.idOf(type);
    return fetchBatches(
      (batch) => native.tb_step_next_batch(tb, this.handle, id, batch, type.size),
      (entity, at) =>
        type.options.sharing === "shared"
          ? { id: entity, state: Object.freeze(type.field.read(at)) }
          : this.#loans.lend(type, entity, at),
    );
  }

  /** The first of them, such as the client's player. */
  self<State>(type: Type<State, "entity">): State | undefined {
    return this.own(type).at(0)?.state;
  }

  /** Makes an entity that the client owns. Returns 0 if the client is at its capacity for that type. */
  spawn<State>(type: Type<State, "entity">, state: Partial<State>): EntityId {
    return fetchId((id) => native.tb_step_spawn(tb, this.handle, this.#end.idOf(type), type.put(state), type.size, id));
  }

  despawn(id: EntityId): void {
    this.#loans.settle(id);
    check(native.tb_step_despawn(tb, this.handle, id));
  }

  emit<State>(type: Type<State, "event">, event: Partial<State> = {}): void {
    scoped(() => check(native.tb_step_emit(tb, this.handle, this.#end.idOf(type), type.put(event), type.size)));
  }

  /** Takes a transferable entity that the view shows, as when entering a car. Nothing if it cannot be had. */
  claim<State>(type: Type<State, "entity">, id: EntityId): State | undefined {
    const at = fetchId((place) => native.tb_step_claim(tb, this.handle, this.#end.idOf(type), id, place, type.size));
    return at === 0 ? undefined : this.#loans.lend(type, id, at).state;
  }

  /** Leaves a transferable entity with no owner, in the state that it has now. */
  release(id: EntityId): void {
    this.#loans.settle(id);
    check(native.tb_step_release(tb, this.handle, id));
  }

  /** Lets `change` change a shared entity, such as a ball. Decide from the state that it is given. False if it is gone. */
  touch<State>(type: Type<State, "entity">, id: EntityId, change: (state: State) => void): boolean {
    const at = fetchId((place) => native.tb_step_touch(tb, this.handle, this.#end.idOf(type), id, place, type.size));
    if (at === 0) return false;
    const state = Object.preventExtensions(type.field.read(at));
    change(state);
    type.field.write(at, state);
    return true;
  }

  /** The frame that the player was looking at when giving this command. Ask only when shooting. */
  view(): View {
    return new View(this.#end, (at) => native.tb_step_view(tb, this.handle, at));
  }

  /**
   * The client's first entity of a type as that frame drew it, which is where a shot starts. Nothing if the frame did not show
   * it, as just after a spawn or a respawn. The view's `self` would then give the life before.
   */
  drawn<State>(type: Type<State, "entity">): State | undefined {
    const own = this.own(type).at(0);
    return own && this.view().find(type, own.id);
  }

  /** Like `view`, but with only others' entities of one type whose `locates` field is near a point. It is cheap enough for every step. */
  viewNear(type: Type<unknown, "entity">, centre: Vec3, radius: number): View {
    return new View(this.#end, (at) =>
      native.tb_step_view_near(tb, this.handle, this.#end.idOf(type), put(abi.Vec3, centre), radius, at),
    );
  }

  #fetchInfo(): abi.StepInfo {
    return (this.#info ??= scoped(() => {
      const at = put(abi.StepInfo);
      check(native.tb_step_get_info(tb, this.handle, at));
      return abi.StepInfo.read(at);
    }));
  }
}
