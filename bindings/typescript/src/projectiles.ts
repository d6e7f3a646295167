// A projectile is an entity that its shooter's step spawns and flies, so its owner predicts it.

import * as abi from "./abi.g.js";
import type { EntityId } from "./fields.js";
import type { Vec3 } from "./math.js";
import { fetchStruct, heap, put, scoped, take } from "./memory.js";
import type { Step } from "./step.js";
import type { View } from "./view.js";
import { check, native, tb } from "./wasm.js";
import type { World } from "./world.js";

export type Flight = abi.Flight;
export type Impact = abi.Impact;
/** How one kind of projectile flies. Times are milliseconds. Without a `world` it meets no walls. */
export type Ballistics = Partial<abi.Ballistics> & { world?: World };
/** Where a shot is fired from, as the shooter's frame drew it. By default the muzzle is at the eye. */
export type Barrel = Partial<abi.Barrel> & Pick<abi.Barrel, "eye" | "direction">;

export interface Impacts {
  /** What it hit, in order. */
  impacts: Impact[];
  /** The last impact ended the flight, so despawn it. */
  ended: boolean;
}

/** The C ABI takes the world as an argument of its own. */
function putBallistics(ballistics: Ballistics): [world: bigint, ballistics: number] {
  return [ballistics.world?.handle ?? 0n, put(abi.Ballistics, ballistics)];
}

function advance(flight: Flight, move: (flight: number, impacts: number) => number): Impacts {
  return scoped(() => {
    const [moved, found] = [put(abi.Flight, flight), put(abi.Impacts)];
    check(move(moved, found));
    Object.assign(flight, abi.Flight.read(moved));
    const { all, count, ended } = abi.Impacts.read(found);
    return { impacts: all.slice(0, count), ended };
  });
}

/** Starts `flight` at the muzzle. Call `fly` from the next step on, unless it has ended already. */
export function launch(step: Step, flight: Flight, ballistics: Ballistics, barrel: Barrel): Impacts {
  return advance(flight, (moved, impacts) =>
    native.tb_projectile_launch(
      tb,
      step.handle,
      ...putBallistics(ballistics),
      put(abi.Barrel, { muzzle: barrel.eye, ...barrel }),
      moved,
      impacts,
    ),
  );
}

/** Advances `flight` to this command's time, and tests its path against the world and the targets. */
export function fly(step: Step, flight: Flight, ballistics: Ballistics): Impacts {
  return advance(flight, (moved, impacts) =>
    native.tb_projectile_fly(tb, step.handle, ...putBallistics(ballistics), moved, impacts),
  );
}

/** Where a view shows the projectile of an entity. */
export function positionIn(view: View, id: EntityId, flight: Flight, ballistics: Ballistics): Vec3 {
  return fetchStruct(abi.Vec3, (at) =>
    check(
      native.tb_projectile_position(tb, view.handle, ...putBallistics(ballistics), id, put(abi.Flight, flight), at),
    ),
  );
}

/** How much of a blast reaches `target`: from 1 at `centre` to 0 at the radius or behind a wall. */
export function splash(ballistics: Ballistics, centre: Vec3, target: Vec3): number {
  return scoped(() => {
    const at = take(4);
    check(
      native.tb_projectile_splash(tb, ...putBallistics(ballistics), put(abi.Vec3, centre), put(abi.Vec3, target), at),
    );
    return heap.view.getFloat32(at, true);
  });
}
