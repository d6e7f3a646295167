// Says in words what became of a shot.

import { summary } from "./data.mjs";
import { approach, dot, plus, sidesOf, size } from "./geometry.mjs";

/** @import { Ray, Shot, Target } from "./data.mjs" */

/** @param {number} time */
export const clockText = (time) => `${Math.floor(time / 60000)}:${((time % 60000) / 1000).toFixed(3).padStart(6, "0")}`;

/** @param {number} length */
const units = (length) => `${Number(length.toPrecision(3))} units`;

/** @param {Target | undefined} target */
const nameOf = (target) =>
  !target
    ? "an entity"
    : target.owner
      ? `${target.owner}'s ${target.type}`
      : `a ${target.type} (entity ${target.entity})`;

/** @param {number} part */
const partName = (part) => ["body", "head", "limb"][part] ?? `part ${part}`;

/** @param {Ray} ray @param {Target} target */
function missOf(ray, target) {
  const nearest = approach(ray, target);
  if (!nearest) return `missed ${nameOf(target)}`;
  const isOnTarget = nearest.gap <= (nearest.hitbox.radius || size(nearest.hitbox.reach)) / 64;
  if (isOnTarget && nearest.along > ray.distance) {
    const stop = ray.ending === "wall" ? "a wall stopped it" : "its range ended";
    return `was aimed at ${nameOf(target)}, ${units(nearest.along)} away, but ${stop} after ${units(ray.distance)}`;
  }
  if (isOnTarget) return `just grazed past ${nameOf(target)}`;
  const [right, up] = sidesOf(ray.direction).map((side) => dot(side, nearest.offset));
  const side =
    Math.abs(right) > Math.abs(up) ? `to the ${right > 0 ? "right" : "left"} of` : up > 0 ? "above" : "below";
  const early = nearest.along > ray.distance;
  const stop = !early ? "" : ray.ending === "wall" ? ", and a wall stopped it first" : ", which is out of range";
  return `was aimed ${units(nearest.gap)} ${side} ${nameOf(target)}, ${units(nearest.along)} away${stop}`;
}

/** What completes "The projectile". Its ray is only the last stretch of its path. @param {Ray} ray */
function landingOf(ray) {
  const [first] = ray.targets;
  if (ray.ending === "hit") return `hit ${nameOf(first)} in the ${partName(ray.part)}`;
  const ending = ray.ending === "wall" ? "hit a wall" : "ran out";
  const centre = first?.hitboxes[0]?.centre;
  if (!centre) return ending;
  return `${ending}, ${units(size(plus(plus(ray.origin, ray.direction, ray.distance), centre, -1)))} from ${nameOf(first)}`;
}

/** What completes "The shot". @param {Ray} ray */
function endOf(ray) {
  const [first, ...others] = ray.targets;
  if (ray.ending === "hit") return `hit ${nameOf(first)} in the ${partName(ray.part)}, ${units(ray.distance)} away`;
  if (!first)
    return `missed, since the view had nothing in front of the shooter${ray.ending === "wall" ? " but a wall" : ""}`;
  return `missed: it ${[first, ...others].map((target) => missOf(ray, target)).join(". It ")}`;
}

/** @param {Ray} drawn @param {Ray} tested */
function differenceOf(drawn, tested) {
  const moved = drawn.targets.flatMap((target) => {
    const [one, other] = [target, tested.targets.find(({ entity }) => entity === target.entity)].map(
      (it) => it?.hitboxes[0]?.centre,
    );
    const gap = one && other ? size(plus(one, other, -1)) : 0;
    return gap > 0 ? [`The server tested ${nameOf(target)} ${units(gap)} from where it was drawn.`] : [];
  });
  const shift = size(plus(drawn.origin, tested.origin, -1));
  return [...moved, ...(shift > 0 ? [`The two rays began ${units(shift)} apart.`] : [])].join(" ");
}

/** A line for a list. @param {Shot} shot */
export function headline({ time, player, outcome, ray }) {
  const result = ray.ending === "hit" ? `hit ${nameOf(ray.targets[0])}` : "missed";
  const mark = { differed: " (not as drawn)", serverOnly: " (on the server only)", cancelled: " (cancelled)" };
  return `${clockText(time)} ${summary.players[player].name} ${result}${outcome in mark ? mark[/** @type {keyof mark} */ (outcome)] : ""}`;
}

/** @param {Shot} shot */
export function explanation({ player, kind, outcome, clamped, viewAge, ray, drawn, tested }) {
  const subject = `${summary.players[player].name}'s ${kind === "ray" ? "shot" : "projectile"}`;
  const fateOf = kind === "ray" ? endOf : landingOf;
  const sentences = {
    agreed: [`${subject} ${fateOf(ray)}.`, "The screen and the server agree."],
    differed: [`On the screen, ${subject} ${fateOf(drawn ?? ray)}.`, `On the server, it ${fateOf(ray)}.`],
    serverOnly: [
      `${subject} ${fateOf(ray)}.`,
      kind === "caughtUp"
        ? "On the screen it was still in flight."
        : "Only the server fired it. It had changed this player, as by a respawn, and the client had not heard yet.",
    ],
    cancelled: [
      `On the screen, ${subject} ${fateOf(ray)}.`,
      "The server never fired it, as happens if the shooter has just died or the command was lost.",
    ],
    unpaired: [
      `${subject} ${fateOf(ray)}.`,
      "Its client did not report it: it never fired it, had not been asked yet, or had no room on its link.",
    ],
  }[outcome];
  if (kind === "caughtUp")
    return [...sentences, "The server tests this kind against the present, so it can be dodged."].join(" ");
  if (drawn && tested && drawn !== tested) sentences.push(differenceOf(drawn, tested));
  sentences.push(`It was ${tested ? "tested" : "aimed"} against others as they were ${viewAge} ms before the command.`);
  if (clamped)
    sentences.push(
      "The client's view was past the limits of rewinding, so the server used the nearest that is allowed.",
    );
  return sentences.filter(Boolean).join(" ");
}

/** @param {number} causes A bit for each kind. */
export const causeText = (causes) =>
  summary.causes.filter((_, kind) => causes & (1 << kind)).join("; or ") || (summary.causes.at(-1) ?? "");
