// Ties the page's sliders and boxes to the arena's settings, which have the same names.

import type { Arena, Status } from "./arena.js";
import { element, recall, remember } from "./dom.js";

function valueOf(input: HTMLInputElement): string {
  return input.type === "checkbox" ? String(input.checked) : input.value;
}

/** Shows a value, and acts on it as if the player had set it. */
function setTo(input: HTMLInputElement, value: string): void {
  if (input.type === "checkbox") input.checked = value === "true" || value === "1";
  else input.value = value;
  input.dispatchEvent(new Event("input"));
}

/** Those of the menu are kept for the next visit, and those of the network panel are not. */
function tie(arena: Arena, input: HTMLInputElement, isKept: boolean): void {
  const key = input.name || input.id;
  input.addEventListener("input", () => {
    if (input.name) arena.call("set", input.name, valueOf(input));
    else arena.resolution = input.valueAsNumber;
    if (input.nextElementSibling instanceof HTMLOutputElement) input.nextElementSibling.value = input.value;
    if (isKept) remember("localStorage", key, valueOf(input));
  });
  setTo(
    input,
    (isKept ? recall("localStorage", key) : undefined) ?? (input.name ? arena.call("get", input.name) : input.value),
  );
}

function saveShots(arena: Arena): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([arena.call("shot_log")], { type: "application/x-ndjson" }));
  link.download = "shots.jsonl";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function tieSettings(arena: Arena): void {
  const panel = element("panel", HTMLElement);
  for (const input of element("settings", HTMLElement).querySelectorAll("input")) tie(arena, input, true);
  for (const input of panel.querySelectorAll("input")) tie(arena, input, false);

  const link = panel.querySelectorAll<HTMLInputElement>("[name=ping], [name=jitter], [name=loss]");
  for (const preset of panel.querySelectorAll<HTMLElement>("[data-link]"))
    preset.onclick = () => preset.dataset.link?.split(" ").forEach((value, i) => setTo(link[i], value));
  element("save-shots", HTMLButtonElement).onclick = () => saveShots(arena);
}

/** Brings what depends on the server up to date. */
export function showStatus(status: Status): void {
  if (status.state === "ended") return;
  element("switches", HTMLFieldSetElement).disabled = !status.maySwitch;
  element("no-switches", HTMLElement).hidden = status.maySwitch;
  element("shot-error", HTMLElement).textContent =
    status.shotError === null ? "" : `Last shot: ${status.shotError.toFixed(3)} units apart`;
  for (const button of document.querySelectorAll<HTMLElement>("[data-side]")) {
    const { side } = button.dataset;
    button.hidden = side !== "spectator" && status.teams === (side === "free");
  }
}
