// Draws one shot in 3D, as lines on a plain canvas, so that it needs no graphics card.

import { levelAt } from "./data.mjs";
import { clamp, cross, dot, plus, sidesOf, size, turned } from "./geometry.mjs";

/** @import { Hitbox, Ray, Shot, Vec3 } from "./data.mjs" */

const mostTriangles = 3000;

/** @param {Vec3} centre @param {Vec3} a @param {Vec3} b @param {number} radius */
function circle(centre, a, b, radius) {
  return Array.from({ length: 25 }, (_, i) =>
    plus(plus(centre, a, radius * Math.cos((i * Math.PI) / 12)), b, radius * Math.sin((i * Math.PI) / 12)),
  );
}

/** The lines that show a hitbox, each as its points. @param {Hitbox} hitbox @returns {Vec3[][]} */
function linesOf({ shape, centre, reach, radius, turn }) {
  if (shape === "box") {
    const corner = (/** @type {number} */ bits) =>
      plus(centre, turned(/** @type {Vec3} */ (reach.map((part, axis) => (bits & (1 << axis) ? part : -part))), turn));
    return [
      [0, 1, 3, 2, 0],
      [4, 5, 7, 6, 4],
      [0, 4],
      [1, 5],
      [2, 6],
      [3, 7],
    ].map((line) => line.map(corner));
  }
  /** @type {Vec3} */
  const axis = size(reach) > 0 ? plus([0, 0, 0], reach, 1 / size(reach)) : [0, 0, 1];
  const [a, b] = sidesOf(axis);
  const ends = [plus(centre, reach), plus(centre, reach, -1)];
  const balls = ends.flatMap((end) => [
    circle(end, a, b, radius),
    circle(end, a, axis, radius),
    circle(end, b, axis, radius),
  ]);
  return [
    ...balls,
    ...[a, b].flatMap((side) => [radius, -radius].map((out) => ends.map((end) => plus(end, side, out)))),
  ];
}

/** The level's triangles that are nearest to a point. @param {Float32Array} numbers @param {Vec3} point */
function trianglesNear(numbers, point) {
  const corner = (/** @type {number} */ at) => /** @type {Vec3} */ ([numbers[at], numbers[at + 1], numbers[at + 2]]);
  const gaps = Float32Array.from({ length: numbers.length / 9 }, (_, i) => {
    const gapAlong = (/** @type {number} */ axis) => {
      const [a, b, c] = [0, 3, 6].map((at) => numbers[9 * i + at + axis]);
      return point[axis] - clamp(point[axis], Math.min(a, b, c), Math.max(a, b, c));
    };
    return Math.hypot(gapAlong(0), gapAlong(1), gapAlong(2));
  });
  const nearest = [...gaps.keys()].sort((a, b) => gaps[a] - gaps[b]).slice(0, mostTriangles);
  return nearest.map((i) => [corner(9 * i), corner(9 * i + 3), corner(9 * i + 6)]);
}

export class Scene {
  /** @type {Shot | undefined} */
  shot;
  /** @type {Vec3[][]} */
  triangles = [];
  /** @type {Vec3} */
  focus = [0, 0, 0];
  yaw = 0;
  pitch = 0;
  range = 1;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => {
      if (event.buttons === 0) return;
      this.yaw -= event.movementX / 150;
      this.pitch = clamp(this.pitch - event.movementY / 150, -1.55, 1.55);
      this.draw();
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.range *= Math.exp(event.deltaY / 500);
      this.draw();
    };
  }

  /** Looks at the target from behind the ray, and a little to one side. @param {Shot | undefined} shot */
  show(shot) {
    this.shot = shot;
    if (shot) {
      const { origin, direction, distance, targets } = shot.ray;
      const hitboxes = targets[0]?.hitboxes ?? [];
      const reach = Number.isFinite(distance) ? distance : 1000;
      this.focus = hitboxes[0]?.centre ?? plus(origin, direction, reach);
      const extent = Math.max(
        0,
        ...hitboxes.map((it) => size(plus(it.centre, this.focus, -1)) + size(it.reach) + it.radius),
      );
      const gap = size(cross(plus(this.focus, origin, -1), direction));
      this.range = 4 * extent + 2.5 * gap || reach / 2 || 1;
      this.triangles = trianglesNear(levelAt(shot.time), this.focus);
    }
    this.lookAlongRay(0.45, -0.25);
  }

  lookAlongRay(moreYaw = 0, morePitch = 0) {
    const [x, y, z] = this.shot?.ray.direction ?? [1, 0, 0];
    this.yaw = Math.atan2(y, x) + moreYaw;
    this.pitch = clamp(Math.atan2(z, Math.hypot(x, y)) + morePitch, -1.55, 1.55);
    this.draw();
  }

  draw() {
    const { canvas, shot } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    if (!pen || !shot) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    /** @type {Vec3} */
    const ahead = [
      Math.cos(this.yaw) * Math.cos(this.pitch),
      Math.sin(this.yaw) * Math.cos(this.pitch),
      Math.sin(this.pitch),
    ];
    const [right, up] = sidesOf(ahead);
    const eye = plus(this.focus, ahead, -this.range);
    const depthOf = (/** @type {Vec3} */ point) => dot(plus(point, eye, -1), ahead) - this.range / 50;

    /** Traces a line, less what is behind the camera. @param {Vec3[]} points */
    const trace = (points) => {
      pen.beginPath();
      const add = (/** @type {Vec3} */ point) => {
        const offset = plus(point, eye, -1);
        const scale = height / dot(offset, ahead);
        pen.lineTo(width / 2 + dot(offset, right) * scale, height / 2 - dot(offset, up) * scale);
      };
      points.forEach((point, i) => {
        const [before, depth] = [depthOf(points[Math.max(0, i - 1)]), depthOf(point)];
        if (before * depth < 0) add(plus(point, plus(points[i - 1], point, -1), depth / (depth - before)));
        if (depth >= 0) add(point);
      });
    };

    // The level is translucent, so that it never hides the shot.
    for (const [a, b, c] of this.triangles) {
      const normal = cross(plus(b, a, -1), plus(c, a, -1));
      if (dot(normal, plus(eye, a, -1)) <= 0) continue;
      trace([a, b, c, a]);
      pen.fillStyle = normal[2] > 0.7 * size(normal) ? "#8fa3bd1c" : "#6c7f990d";
      pen.fill();
      pen.strokeStyle = "#8fa3bd17";
      pen.stroke();
    }

    /** @param {Ray | undefined} ray @param {string} colour @param {number} lineWidth @param {number[]} dashes */
    const drawEnd = (ray, colour, lineWidth, dashes) => {
      if (!ray) return;
      Object.assign(pen, { strokeStyle: colour, lineWidth });
      pen.setLineDash(dashes);
      const end = plus(ray.origin, ray.direction, Math.min(ray.distance, 1e6));
      const lines = ray.targets.flatMap(({ hitboxes }) => hitboxes.flatMap(linesOf));
      for (const line of [...lines, [ray.origin, end], circle(end, right, up, this.range / 120)]) {
        trace(line);
        pen.stroke();
      }
    };
    drawEnd(shot.drawn, "#38c6ff", 2.5, []);
    drawEnd(shot.tested, "#ffa53a", 1.5, [5, 5]);
  }
}
