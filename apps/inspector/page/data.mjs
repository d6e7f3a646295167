// Reads what page.cpp and blocks.cpp wrote into the page. Times are milliseconds from the start of the demo.

/**
 * @typedef {[number, number, number]} Vec3
 * @typedef {{ shape: "box" | "sphere" | "capsule", part: number, centre: Vec3, reach: Vec3, radius: number,
 *   turn: [number, number, number, number] }} Hitbox
 * @typedef {{ entity: number, type: string, owner: string | undefined, hitboxes: Hitbox[] }} Target
 * @typedef {{ origin: Vec3, direction: Vec3, distance: number, ending: "range" | "wall" | "hit", part: number,
 *   targets: Target[] }} Ray
 * @typedef {"agreed" | "differed" | "serverOnly" | "cancelled" | "unpaired"} Outcome
 * @typedef {{ time: number, player: number, kind: "ray" | "projectile" | "caughtUp", outcome: Outcome,
 *   clamped: boolean, viewAge: number, drawn?: Ray, tested?: Ray, ray: Ray }} Shot
 * @typedef {{ time: number, player: number, field: string, causes: number, predicted: string, actual: string }} Correction
 * @typedef {{ title: string, verdict: string[], length: number, blockLength: number,
 *   differences: number[], names: string[], causes: string[], levels: number[], blocks: number[],
 *   players: { name: string, firstSecond: number, seconds: number }[],
 *   fields: { name: string, count: number, first: number, byCause: number[] }[],
 *   traffic: { use: number, name: string, bytes: number }[] }} Summary
 */

class Reader {
  at = 0;

  /** @param {string} id */
  constructor(id) {
    const text = atob(document.getElementById(id)?.textContent ?? "");
    this.bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) this.bytes[i] = text.charCodeAt(i);
    this.view = new DataView(this.bytes.buffer);
  }

  number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (!(byte >= 128)) return value;
    }
  }

  signed() {
    const folded = this.number();
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  }

  real() {
    return this.view.getFloat32((this.at += 4) - 4, true);
  }

  text(size = this.number()) {
    return new TextDecoder().decode(this.bytes.subarray(this.at, (this.at += size)));
  }

  /** @param {number} step @param {Vec3} from @returns {Vec3} */
  vector(step, from = [0, 0, 0]) {
    return [from[0] + this.signed() * step, from[1] + this.signed() * step, from[2] + this.signed() * step];
  }
}

/** @type {Summary} */
export const summary = JSON.parse(new Reader("summary").text(Infinity));

/** @param {Reader} reader @param {number} step @param {Vec3} from @returns {Hitbox} */
function readHitbox(reader, step, from) {
  const kind = reader.number();
  const shape = /** @type {const} */ (["box", "sphere", "capsule", "box"])[kind % 4];
  const part = () => reader.signed() / 4096;
  return {
    shape,
    part: kind >> 2,
    centre: reader.vector(step, from),
    reach: shape === "sphere" ? [0, 0, 0] : reader.vector(step),
    radius: shape === "box" ? 0 : reader.signed() * step,
    turn: kind % 4 === 3 ? [part(), part(), part(), part()] : [0, 0, 0, 1],
  };
}

/** @param {Reader} reader @returns {Ray} */
function readRay(reader) {
  /** @type {Vec3} */
  const origin = [reader.real(), reader.real(), reader.real()];
  const [direction, distance, ending] = [reader.vector(2 ** -19), reader.real(), reader.number()];
  const step = 2 ** reader.signed();
  const targets = Array.from({ length: reader.number() }, () => {
    const [entity, type, owner] = [reader.number(), summary.names[reader.number()], reader.number()];
    /** @type {Hitbox[]} */
    const hitboxes = [];
    for (let left = reader.number(); left > 0; --left)
      hitboxes.push(readHitbox(reader, step, hitboxes[0]?.centre ?? origin));
    return { entity, type, owner: summary.players[owner - 1]?.name, hitboxes };
  });
  return {
    origin,
    direction,
    distance,
    ending: ending >= 2 ? "hit" : ending === 1 ? "wall" : "range",
    part: ending - 2,
    targets,
  };
}

/** @param {Reader} reader @param {number} time @param {number} player @returns {Shot} */
function readShot(reader, time, player) {
  const [marks, viewAge, ray] = [reader.number(), reader.number(), readRay(reader)];
  const outcome = /** @type {const} */ (["agreed", "differed", "serverOnly", "cancelled", "unpaired"])[
    (marks >> 2) & 7
  ];
  const drawn = marks & 1 ? readRay(reader) : outcome === "serverOnly" || outcome === "unpaired" ? undefined : ray;
  return {
    time,
    player,
    kind: /** @type {const} */ (["ray", "projectile", "caughtUp"])[marks >> 5],
    outcome,
    clamped: (marks & 2) !== 0,
    viewAge,
    ray,
    drawn,
    tested: outcome === "cancelled" ? undefined : ray,
  };
}

/** @type {Map<number, { shots: Shot[], corrections: Correction[] }>} */
const decoded = new Map();

/** The shots and corrections of one block, in order of time. @param {number} number */
export function blockAt(number) {
  let block = decoded.get(number);
  if (block) return block;
  block = { shots: [], corrections: [] };
  for (const reader = new Reader(`block-${number}`); reader.at < reader.bytes.length;) {
    const [mark, player] = [reader.number(), reader.number()];
    const time = number * summary.blockLength + (mark >> 1);
    if (mark % 2 === 0) {
      block.shots.push(readShot(reader, time, player));
    } else {
      const [field, causes] = [summary.names[reader.number()], reader.number()];
      block.corrections.push({ time, player, field, causes, predicted: reader.text(), actual: reader.text() });
    }
  }
  for (const list of [block.shots, block.corrections]) list.sort((a, b) => a.time - b.time);
  if (decoded.size === 16) decoded.clear();
  decoded.set(number, block);
  return block;
}

/** For each player: ping, loss, delay and corrections, for each second in turn. */
export const links = ((reader) =>
  summary.players.map(({ seconds }) => Uint16Array.from({ length: 4 * seconds }, () => reader.number())))(
  new Reader("seconds"),
);

let loadedLevel = { number: -1, corners: new Float32Array() };

/** Nine numbers for each triangle of the level that was being played. @param {number} time */
export function levelAt(time) {
  const number = summary.levels.findLastIndex((from) => from <= time);
  if (number !== loadedLevel.number)
    loadedLevel = { number, corners: new Float32Array(new Reader(`level-${number}`).bytes.buffer) };
  return loadedLevel.corners;
}
