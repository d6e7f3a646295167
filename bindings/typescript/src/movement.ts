// Moving players. `dt` is in seconds, as a step gives it.

import * as abi from "./abi.g.js";
import type { Bounds, Vec3 } from "./math.js";
import { put, scoped } from "./memory.js";
import { check, nanoseconds, native, tb } from "./wasm.js";
import type { World } from "./world.js";

export type QuakeBody = abi.QuakeBody;
export type QuakeCommand = Partial<abi.QuakeCommand>;
export type QuakeSettings = Partial<abi.QuakeSettings>;

/** QuakeWorld's movement, at Quake's scale: a player is 56 units tall and runs at 320. It changes `body` in place. */
export function quakeMove(
  world: World,
  body: QuakeBody,
  command: QuakeCommand,
  dt: number,
  settings: QuakeSettings = {},
): void {
  scoped(() => {
    const [moved, tuned] = [put(abi.QuakeBody, body), put(abi.QuakeSettings)];
    check(native.tb_quake_defaults(tb, tuned));
    abi.QuakeSettings.write(tuned, settings);
    check(native.tb_quake_move(tb, world.handle, moved, put(abi.QuakeCommand, command), tuned, nanoseconds(dt * 1000)));
    Object.assign(body, abi.QuakeBody.read(moved));
  });
}

/** Moves a box along its velocity, sliding along walls and up steps, for movement of your own. It changes `body` in place. */
export function slideMove(
  world: World,
  body: { origin: Vec3; velocity: Vec3 },
  box: Bounds,
  stepHeight: number,
  dt: number,
): void {
  scoped(() => {
    const [origin, velocity] = [put(abi.Vec3, body.origin), put(abi.Vec3, body.velocity)];
    check(
      native.tb_slide_move(
        tb,
        world.handle,
        origin,
        velocity,
        put(abi.Bounds, box),
        stepHeight,
        nanoseconds(dt * 1000),
      ),
    );
    body.origin = abi.Vec3.read(origin);
    body.velocity = abi.Vec3.read(velocity);
  });
}
