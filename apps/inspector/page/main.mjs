// Fills the page, and keeps it in step with the chosen time and player. Text from the demo is only ever set as text.

import { blockAt, summary } from "./data.mjs";
import { Scene } from "./scene.mjs";
import { measureAt, measures, Timeline } from "./timeline.mjs";
import { causeText, clockText, explanation, headline } from "./words.mjs";

/** @import { Shot } from "./data.mjs" */

/** @template {HTMLElement} T @param {string} id @param {new () => T} kind @returns {T} */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} tag @param {(Node | string)[]} children */
function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} id @param {(Node | string)[]} children */
const fill = (id, ...children) => element(id, HTMLElement).replaceChildren(...children);
/** @param {(Node | string)[]} cells */
const row = (cells, tag = "td") => make("tr", ...cells.map((cell) => make(tag, cell)));
/** @param {string} label @param {() => void} onclick */
const button = (label, onclick) => Object.assign(make("button", label), { onclick });

const slider = element("time", HTMLInputElement);
const [playerMenu, measureMenu, filterMenu] = ["player", "measure", "filter"].map((id) =>
  element(id, HTMLSelectElement),
);
const scene = new Scene(element("scene", HTMLCanvasElement));
const timeline = new Timeline(element("timeline", HTMLCanvasElement), choose);

const chosenPlayer = () => (playerMenu.selectedIndex > 0 ? playerMenu.selectedIndex - 1 : undefined);
/** @param {Shot} shot */
const differs = ({ outcome }) => outcome === "differed" || outcome === "serverOnly";

/**
 * The chosen player's records that pass a test: a few before the chosen time, and more from then on. It looks only a
 * minute ahead, so that scrubbing stays quick.
 * @template {{ time: number, player: number }} T
 * @param {(block: ReturnType<typeof blockAt>) => T[]} listOf @param {(record: T) => boolean} passes
 */
function near(listOf, passes = () => true) {
  const [time, player] = [slider.valueAsNumber, chosenPlayer()];
  const first = Math.floor(time / summary.blockLength);
  /** @type {T[][]} */
  const [before, after] = [[], []];
  for (let number = first; number < first + 6 && after.length < 40; ++number) {
    for (const record of listOf(blockAt(number)))
      if ((player ?? record.player) === record.player && passes(record))
        (record.time < time ? before : after).push(record);
  }
  return [...before.slice(-5), ...after.slice(0, 40)];
}

/** @param {Shot | undefined} shot @param {Element | undefined} listed */
function showShot(shot, listed) {
  for (const other of element("shots", HTMLElement).children) other.ariaPressed = String(other === listed);
  fill("why", shot ? explanation(shot) : "There is no such shot in the minute from here.");
  scene.show(shot);
}

function listShots() {
  /** @type {Record<string, (shot: Shot) => boolean>} */
  const filters = {
    all: () => true,
    hits: ({ ray }) => ray.ending === "hit",
    misses: ({ ray }) => ray.ending !== "hit",
    disagreements: differs,
  };
  const shots = near((block) => block.shots, filters[filterMenu.value]);
  const buttons = shots.map((shot, i) => button(headline(shot), () => showShot(shot, buttons[i])));
  buttons.forEach((one, i) => one.classList.toggle("differs", differs(shots[i])));
  fill("shots", ...buttons);
  const next = shots.findIndex(({ time }) => time >= slider.valueAsNumber);
  showShot(shots.at(next), buttons.at(next));
}

function listCorrections() {
  const rows = near((block) => block.corrections).map(({ time, player, field, predicted, actual, causes }) =>
    row([clockText(time), summary.players[player].name, field, predicted, actual, causeText(causes)]),
  );
  const none = summary.fields.length === 0 ? summary.verdict[1] : "There is none in the minute from the chosen time.";
  fill("corrections-note", rows.length > 0 ? "Those from the chosen time on:" : none);
  fill(
    "corrections",
    ...(rows.length > 0 ? [row(["Time", "Player", "Field", "Predicted", "Actual", "Cause"], "th"), ...rows] : []),
  );
}

function refresh() {
  const [time, player] = [slider.valueAsNumber, chosenPlayer()];
  fill("clock", clockText(time));
  timeline.draw(time, player, measureMenu.selectedIndex);
  const readings = measures.flatMap(({ name, text }, measure) => {
    const value = player === undefined ? undefined : measureAt(player, measure, time);
    return value === undefined ? [] : [`${name} ${text(value)}`];
  });
  fill(
    "readout",
    player === undefined ? "" : `${summary.players[player].name}: ${readings.join(", ") || "not playing"}`,
  );
  listShots();
  listCorrections();
}

/** @param {number} time @param {number} [player] -1 for everyone. */
function choose(time, player) {
  slider.valueAsNumber = time;
  if (player !== undefined) playerMenu.selectedIndex = player + 1;
  refresh();
}

function listFields() {
  const rows = summary.fields
    .toSorted((a, b) => b.count - a.count)
    .map(({ name, count, first, byCause }) =>
      row([
        name,
        String(count),
        summary.causes[byCause.indexOf(Math.max(...byCause))],
        button(clockText(first), () => choose(first, -1)),
      ]),
    );
  if (rows.length > 0) fill("fields", row(["Field", "Times", "Usual cause", "First"], "th"), ...rows);
}

function listTraffic() {
  const uses = [
    "Others' entities",
    "Own state",
    "Snapshot headers and lists of entities",
    "Sleeping entities",
    "Events",
    "Effects",
    "Messages",
    "Packet headers, acks, resends, handshakes and transfers",
  ];
  const sum = (/** @type {{ bytes: number }[]} */ parts) => parts.reduce((total, { bytes }) => total + bytes, 0);
  const total = sum(summary.traffic);
  const line = (/** @type {string} */ name, /** @type {number} */ bytes, className = "") => {
    const bar = Object.assign(document.createElement("meter"), { value: bytes / (total || 1) });
    return Object.assign(
      row([name, bytes.toLocaleString("en"), `${((100 * bytes) / (total || 1)).toFixed(1)}%`, bar]),
      { className },
    );
  };
  const groups = uses
    .map((name, use) => ({
      name,
      parts: summary.traffic.filter((part) => part.use === use).sort((a, b) => b.bytes - a.bytes),
    }))
    .filter(({ parts }) => parts.length > 0)
    .sort((a, b) => sum(b.parts) - sum(a.parts));
  const rows = groups.flatMap(({ name, parts }) => [
    line(name, sum(parts), "total"),
    ...parts.filter((part) => part.name).map((part) => line(`\u2003${part.name}`, part.bytes)),
  ]);
  fill("traffic", row(["What", "Bytes", "Share", ""], "th"), ...rows, line("All that was sent", total, "total"));
}

document.title = `${summary.title}: Tickback inspector`;
fill("title", summary.title);
fill("verdict", ...summary.verdict.map((text) => make("p", text)));
element("verdict", HTMLElement).classList.toggle("differs", summary.differences.length > 0);
playerMenu.append(new Option("Everyone"));
for (const { name } of summary.players) playerMenu.append(new Option(name));
measureMenu.append(...measures.map(({ name }) => new Option(name)));
slider.max = String(summary.length);
for (const control of [slider, playerMenu, measureMenu, filterMenu]) control.oninput = refresh;
onresize = refresh;
element("from-shooter", HTMLElement).onclick = () => scene.lookAlongRay();
Object.assign(element("next-difference", HTMLElement), {
  hidden: summary.differences.length === 0,
  onclick: () => {
    filterMenu.value = "disagreements";
    choose(summary.differences.find((time) => time > slider.valueAsNumber) ?? summary.differences[0], -1);
  },
});
listFields();
listTraffic();
choose((summary.blocks[0] ?? 0) * summary.blockLength);
