import * as abi from "./abi.g.js";
import type { ClientId, EntityId } from "./fields.js";
import { type End, type Entity, fetchAll, fetchBatches, fetchId, fetchOne } from "./game.js";
import type { Vec3 } from "./math.js";
import { fetchStruct, heap, put, scoped, take } from "./memory.js";
import type { Type } from "./types.js";
import { check, native, readHandle, tb } from "./wasm.js";
import type { World } from "./world.js";

export type Hit = abi.Hit;
/** Its times are ticks, with a fraction. */
export type ViewInfo = abi.ViewInfo;

/**
 * The world as one frame of one client shows it. The client draws this, and a step on the server is given the same,
 * bit for bit. It lasts until its client's next update, or to the end of its step. Its states are copies.
 */
export class View {
  readonly #end: End;
  /** @internal */
  readonly handle: bigint;

  /** @internal */
  constructor(end: End, fetch: (view: number) => number) {
    this.#end = end;
    this.handle = scoped(() => {
      const at = take(8);
      check(fetch(at));
      return readHandle(at);
    });
  }

  get info(): ViewInfo {
    return scoped(() => {
      const at = put(abi.ViewInfo);
      check(native.tb_view_get_info(tb, this.handle, at));
      return abi.ViewInfo.read(at);
    });
  }

  /** Every entity of a type, the viewer's own among them. */
  all<State>(type: Type<State, "entity">): Entity<State>[] {
    return this.#list(type, false);
  }

  own<State>(type: Type<State, "entity">): Entity<State>[] {
    return this.#list(type, true);
  }

  /** The viewer's first entity of a type, such as its player. */
  self<State>(type: Type<State, "entity">): State | undefined {
    return this.own(type).at(0)?.state;
  }

  find<State>(type: Type<State, "entity">, id: EntityId): State | undefined {
    return fetchOne(type, (at) => native.tb_view_find(tb, this.handle, this.#end.idOf(type), id, at, type.size));
  }

  owner(id: EntityId): ClientId {
    return fetchId((at) => native.tb_view_owner(tb, this.handle, id, at));
  }

  /** The unowned entities of a type that `begin` spawns are numbered from 0, in that order. */
  nth(type: Type<unknown, "entity">, number: number): EntityId {
    return fetchId((at) => native.tb_view_nth(tb, this.handle, this.#end.idOf(type), number, at));
  }

  /** Finds the nearest thing on a ray, the viewer's own entities aside. `direction` is a unit vector. */
  raycast(origin: Vec3, direction: Vec3, { world, range = 8192 }: { world?: World; range?: number } = {}): Hit {
    return fetchStruct(abi.Hit, (hit) =>
      check(
        native.tb_view_raycast(tb, this.handle, put(abi.Ray, { origin, direction, range }), world?.handle ?? 0n, hit),
      ),
    );
  }

  /** The hitboxes of others, in world space. */
  hitboxes(): (abi.Hitbox & { entity: EntityId })[] {
    return fetchAll(
      4 + abi.Hitbox.size,
      (index, at) => native.tb_view_hitbox(tb, this.handle, index, at, at + 4),
      (at) => ({ entity: heap.view.getUint32(at, true), ...abi.Hitbox.read(at + 4) }),
    );
  }

  #list<State>(type: Type<State>, onlyOwn: boolean): Entity<State>[] {
    const id = this.#end.idOf(type);
    const { read } = type.field;
    return fetchBatches(
      (batch) => native.tb_view_next_batch(tb, this.handle, id, Number(onlyOwn), batch, type.size),
      (entity, at) => ({ id: entity, state: read(at) }),
    );
  }
}
