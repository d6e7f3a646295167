// A row for each player, and below them the chosen player's four measures.

import { links, summary } from "./data.mjs";
import { clamp } from "./geometry.mjs";

/** In the order of `links`. A row is darkest at its measure's greatest value, or at `bad` if that is more. */
export const measures = [
  { name: "ping", bad: 100, text: (/** @type {number} */ value) => `${value} ms` },
  { name: "loss", bad: 50, text: (/** @type {number} */ value) => `${value / 10}%` },
  { name: "delay", bad: 50, text: (/** @type {number} */ value) => `${value} ms` },
  { name: "corrections", bad: 4, text: (/** @type {number} */ value) => `${value} a second` },
];

const [labelWidth, chartHeight] = [150, 44];
const rowHeight = clamp(Math.floor(260 / summary.players.length), 2, 16);
const rowsHeight = rowHeight * summary.players.length;

/** Nothing while the player was not playing. @param {number} player @param {number} measure @param {number} time */
export function measureAt(player, measure, time) {
  const second = Math.round(time / 1000) - summary.players[player].firstSecond;
  return second < 0 ? undefined : links[player].at(4 * second + measure);
}

/** The worst value in each of `count` equal spans of the match, or -1.
 * @param {number} player @param {number} measure @param {number} count */
function columnsOf(player, measure, count) {
  const columns = new Float32Array(count).fill(-1);
  const { firstSecond, seconds } = summary.players[player];
  const columnAt = (/** @type {number} */ second) => clamp(((second * 1000) / summary.length) * count, 0, count);
  for (let i = 0; i < seconds; ++i) {
    for (let x = Math.floor(columnAt(firstSecond + i - 0.5)); x < columnAt(firstSecond + i + 0.5); ++x)
      columns[x] = Math.max(columns[x], links[player][4 * i + measure]);
  }
  return columns;
}

export class Timeline {
  /** Everything but the cursor, and what it was drawn for. */
  picture = document.createElement("canvas");
  drawnFor = "";

  /** @param {HTMLCanvasElement} canvas @param {(time: number, player?: number) => void} choose */
  constructor(canvas, choose) {
    this.canvas = canvas;
    const timeAt = (/** @type {PointerEvent} */ event) =>
      Math.round(clamp((event.offsetX - labelWidth) / (canvas.clientWidth - labelWidth), 0, 1) * summary.length);
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      choose(
        timeAt(event),
        event.offsetY < rowsHeight ? Math.floor(Math.max(0, event.offsetY) / rowHeight) : undefined,
      );
    };
    canvas.onpointermove = (event) => event.buttons !== 0 && choose(timeAt(event));
  }

  /** @param {number} time @param {number | undefined} player @param {number} measure */
  draw(time, player, measure) {
    const { canvas, picture } = this;
    const [width, height] = [
      canvas.clientWidth,
      rowsHeight + 8 + (player === undefined ? 0 : measures.length * chartHeight),
    ];
    const wanted = `${width} ${player} ${measure}`;
    if (wanted !== this.drawnFor) this.paint(width, height, player, measure);
    this.drawnFor = wanted;
    [canvas.width, canvas.height] = [picture.width, picture.height];
    const pen = canvas.getContext("2d");
    pen?.drawImage(picture, 0, 0);
    pen?.scale(devicePixelRatio, devicePixelRatio);
    pen?.fillRect(labelWidth + (time / summary.length) * (width - labelWidth - 2), 0, 2, height);
  }

  /** @param {number} width @param {number} height @param {number | undefined} chosen @param {number} measure */
  paint(width, height, chosen, measure) {
    [this.picture.width, this.picture.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = this.picture.getContext("2d");
    if (!pen) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    const count = Math.max(1, width - labelWidth);
    const greatest = (/** @type {Float32Array} */ columns) => columns.reduce((a, b) => Math.max(a, b), 0);
    const rows = summary.players.map((_, player) => columnsOf(player, measure, count));
    const worst = rows.reduce((most, row) => Math.max(most, greatest(row)), measures[measure].bad);
    rows.forEach((columns, player) => {
      const y = player * rowHeight;
      pen.globalAlpha = 1;
      pen.fillStyle = player === chosen ? "#c46a00" : "#1c2430";
      if (rowHeight >= 12 || player === chosen)
        pen.fillText(summary.players[player].name, 0, Math.max(11, y + rowHeight - 3), labelWidth - 8);
      pen.fillStyle = player === chosen ? "#c46a00" : "#1d5fa8";
      columns.forEach((value, x) => {
        pen.globalAlpha = value < 0 ? 0 : 0.08 + (0.92 * value) / worst;
        pen.fillRect(labelWidth + x, y, 1, rowHeight - 1);
      });
    });
    pen.globalAlpha = 1;
    if (chosen === undefined) return;
    measures.forEach(({ name, text }, index) => {
      const columns = columnsOf(chosen, index, count);
      const [bottom, most] = [rowsHeight + 8 + (index + 1) * chartHeight - 4, greatest(columns)];
      pen.fillStyle = "#1c2430";
      pen.fillText(name, 0, bottom - 18);
      pen.fillText(`up to ${text(most)}`, 0, bottom - 3);
      pen.fillStyle = "#e0a35c";
      columns.forEach(
        (value, x) =>
          value >= 0 && pen.fillRect(labelWidth + x, bottom, 1, -1 - ((chartHeight - 8) * value) / (most || 1)),
      );
    });
  }
}
