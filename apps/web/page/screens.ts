// Which of the page's parts are showing, and who has the keyboard and the mouse.

import type { Arena } from "./arena.js";
import { lockPointer } from "./controls.js";
import { element } from "./dom.js";

type Screen = "loading" | "join" | "playing" | "paused";

const message = element("message", HTMLElement);
const panel = element("panel", HTMLElement);
const chat = element("chat", HTMLFormElement);
const chatText = element("chat-text", HTMLInputElement);

export function show(screen: Screen, text?: string, isTrouble = false): void {
  document.body.dataset.screen = screen;
  if (screen !== "playing") panel.hidden = chat.hidden = true;
  if (text === undefined) return;
  message.textContent = text;
  message.classList.toggle("trouble", isTrouble);
}

export const isShowing = (screen: Screen): boolean => document.body.dataset.screen === screen;
export const isPanelOpen = (): boolean => !panel.hidden;
export const isTyping = (): boolean => !chat.hidden;

/** Gives the game the mouse, or shows the menu if the browser will not have that. */
async function resume(arena: Arena): Promise<void> {
  panel.hidden = true;
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  const isLocked = await lockPointer(arena.hud.canvas);
  if (isShowing("join")) return;
  show(isLocked ? "playing" : "paused", "Click Resume to take the mouse.");
}

function openChat(arena: Arena, toTeam: boolean): void {
  arena.call("release_all");
  element("chat-label", HTMLElement).textContent = toTeam ? "To the team" : "Say";
  chat.hidden = false;
  chatText.value = "";
  chatText.focus();
  chat.onsubmit = (event) => {
    event.preventDefault();
    if (chatText.value.trim()) arena.call("say", chatText.value, toTeam);
    chat.hidden = true;
  };
}

function togglePanel(arena: Arena): void {
  if (isPanelOpen()) return void resume(arena);
  panel.hidden = false;
  document.exitPointerLock();
}

export function listenToScreens(arena: Arena): void {
  // Escape reaches the page only as the loss of the pointer.
  document.addEventListener("pointerlockchange", () => {
    if (document.pointerLockElement !== null || !isShowing("playing") || isPanelOpen()) return;
    arena.call("release_all");
    show("paused", "The match goes on while this menu is open.");
  });
  addEventListener("keydown", (event) => {
    if (!isShowing("playing") || isTyping() || event.repeat || event.ctrlKey || event.metaKey) return;
    if (event.code === "KeyN") togglePanel(arena);
    else if (event.code === "Escape" && isPanelOpen()) show("paused", "The match goes on while this menu is open.");
    else if (event.code === "KeyT" || event.code === "KeyY") openChat(arena, event.code === "KeyY");
    else return;
    event.preventDefault();
  });
  chatText.onblur = () => (chat.hidden = true);
  arena.hud.canvas.onclick = () => {
    if (isShowing("paused") || isPanelOpen()) void resume(arena);
  };
  element("resume", HTMLElement).onclick = element("close-panel", HTMLElement).onclick = () => void resume(arena);
  element("leave", HTMLElement).onclick = () => arena.call("leave");
  for (const button of document.querySelectorAll<HTMLElement>("[data-side]")) {
    button.onclick = () => {
      arena.call("choose_side", button.dataset.side ?? "");
      void resume(arena);
    };
  }
}
