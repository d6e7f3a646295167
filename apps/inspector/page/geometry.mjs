// Vectors, and how near a ray comes to a hitbox. Up is z.

/** @import { Hitbox, Ray, Target, Vec3 } from "./data.mjs" */

/** @param {Vec3} a @param {Vec3} b @returns {Vec3} a + b × scale */
export const plus = (a, b, scale = 1) => [a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale];
/** @param {Vec3} a @param {Vec3} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Vec3} a @param {Vec3} b @returns {Vec3} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @param {Vec3} a */
export const size = (a) => Math.hypot(...a);
/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** Unit vectors to the right of a direction, and above it. @param {Vec3} direction @returns {[Vec3, Vec3]} */
export function sidesOf(direction) {
  const level = cross(direction, [0, 0, 1]);
  /** @type {Vec3} */
  const right = size(level) > 1e-6 ? plus([0, 0, 0], level, 1 / size(level)) : [0, -1, 0];
  return [right, cross(right, direction)];
}

/** Turns a vector by a quaternion, or with a sign of -1 turns it back. @param {Vec3} vector @param {Hitbox["turn"]} turn */
export function turned(vector, [x, y, z, w], sign = 1) {
  const twice = plus([0, 0, 0], cross([x, y, z], vector), 2);
  return plus(plus(vector, twice, w * sign), cross([x, y, z], twice));
}

/** The point of a hitbox that is nearest to `point`, which is `point` itself if that is inside.
 * @param {Hitbox} hitbox @param {Vec3} point */
function nearestOf({ shape, centre, reach, radius, turn }, point) {
  const offset = plus(point, centre, -1);
  if (shape === "box") {
    const local = /** @type {Vec3} */ (
      turned(offset, turn, -1).map((part, axis) => clamp(part, -reach[axis], reach[axis]))
    );
    return plus(centre, turned(local, turn));
  }
  const core = plus(centre, reach, clamp(dot(offset, reach) / (dot(reach, reach) || 1), -1, 1));
  const out = plus(point, core, -1);
  return plus(core, out, Math.min(1, radius / (size(out) || 1)));
}

/** Where a ray, however long, passes nearest to a target. `offset` is from the hitbox to the ray.
 * @param {Ray} ray @param {Target} target */
export function approach({ origin, direction }, target) {
  const approaches = target.hitboxes.map((hitbox) => {
    const offsetAt = (/** @type {number} */ along) => {
      const point = plus(origin, direction, along);
      return plus(point, nearestOf(hitbox, point), -1);
    };
    // The distance to a convex shape falls and then rises along a line, so the search can keep dropping a third.
    let [low, high] = [0, 2 * size(plus(hitbox.centre, origin, -1))];
    for (let round = 0; round < 60; ++round) {
      const third = (high - low) / 3;
      if (size(offsetAt(low + third)) <= size(offsetAt(high - third)) + 1e-9) high -= third;
      else low += third;
    }
    return { target, hitbox, along: low, offset: offsetAt(low), gap: size(offsetAt(low)) };
  });
  return approaches.sort((a, b) => a.gap - b.gap).at(0);
}
