// The page's life: it loads the arena, joins the match that served it, and says why that ended.

import { Arena } from "./arena.js";
import { listenToControls, lockPointer } from "./controls.js";
import { element, recall, remember } from "./dom.js";
import { describeEnding } from "./endings.js";
import { download } from "./module.js";
import { isPanelOpen, isShowing, isTyping, listenToScreens, show } from "./screens.js";
import { showStatus, tieSettings } from "./settings.js";
import { Channel } from "./tickback/channel.js";

const name = element("name", HTMLInputElement);
const password = element("password", HTMLInputElement);
const progress = element("progress", HTMLProgressElement);
const title = document.title;

/** Each tab is one player. It keeps its key through a reload, so the server gives it back its seat and its score. */
function secretKey(): string {
  const fresh = Array.from(crypto.getRandomValues(new Uint8Array(32)), (byte) => byte.toString(16).padStart(2, "0"));
  const key = recall("sessionStorage", "key") ?? fresh.join("");
  remember("sessionStorage", "key", key);
  return key;
}

function end(text: string, isTrouble: boolean): void {
  remember("sessionStorage", "playing", "");
  document.title = title;
  show("join", text, isTrouble);
  document.exitPointerLock();
}

/** The password stays in its field and is stored nowhere, so a reload asks for it again. */
function askForPassword(): void {
  password.hidden = false;
  password.focus();
  password.select();
}

/** Puts news where the player is looking. */
function tell(arena: Arena, news: string): void {
  if (isShowing("paused")) show("paused", `${news} Click Resume to take the mouse.`);
  else if (isShowing("playing")) arena.call("announce", news);
}

function play(arena: Arena, channel: Channel): void {
  let hiddenAt: number | undefined;
  channel.everyFrame((isSeen) => {
    if (isSeen) arena.runFrame(isPanelOpen(), isTyping());
    else arena.runUnseen();

    if (document.hidden && hiddenAt === undefined) {
      hiddenAt = performance.now();
      document.title = `Still in the match: ${title}`;
    } else if (isSeen && hiddenAt !== undefined) {
      tell(
        arena,
        `This tab was hidden for ${Math.ceil((performance.now() - hiddenAt) / 1000)} s. You stayed in the match, standing still.`,
      );
      hiddenAt = undefined;
      document.title = title;
    }

    const { status } = arena;
    document.body.dataset.match = status.state;
    if (isPanelOpen() || isShowing("paused")) showStatus(status);
    if (status.state !== "ended") return;
    channel.close();
    end(describeEnding(status.reason, status.detail), status.reason !== "left");
    if (status.reason === "refused" && status.detail?.includes("password")) askForPassword();
  });
}

async function join(arena: Arena): Promise<void> {
  remember("localStorage", "name", name.value);
  progress.removeAttribute("value");
  show("loading", "Connecting to the server.");
  // A browser grants the mouse only in a click, so it is asked for now and not after the wait.
  const locked = lockPointer(arena.hud.canvas);
  try {
    const channel = await Channel.open(location.href);
    arena.join(channel, name.value.trim() || "Player", secretKey(), password.value);
    remember("sessionStorage", "playing", "yes");
    play(arena, channel);
    await locked;
    if (isShowing("join")) return document.exitPointerLock();
    name.blur();
    password.blur();
    show(document.pointerLockElement ? "playing" : "paused", "You are in the match. Click Resume to take the mouse.");
  } catch (error) {
    await locked;
    end(error instanceof Error ? error.message : String(error), true);
  }
}

async function start(): Promise<void> {
  const world = element("world", HTMLCanvasElement);
  const arena = await Arena.start(
    await download((share) => (progress.value = share)),
    world,
    element("hud", HTMLCanvasElement),
  );
  tieSettings(arena);
  listenToScreens(arena);
  listenToControls(arena, () => isShowing("playing") && !isTyping());
  addEventListener("click", () => arena.allowSound(), { once: true });
  world.addEventListener("webglcontextlost", () =>
    show("loading", "The browser has reset its graphics. Reload this page to go on.", true),
  );
  // For a script that plays through the page, as --frame-log is for the window.
  if (new URLSearchParams(location.search).has("frame-log")) {
    arena.call("set", "describe_frames", "true");
    Object.assign(window, {
      lastFrame: () => JSON.parse(arena.call("last_frame") || "null") as unknown,
      matchStatus: () => arena.status,
    });
  }

  name.value = recall("localStorage", "name") ?? name.value;
  element("join", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    void join(arena);
  };
  arena.runFrame(false, false);
  show("join");
  name.select();
  if (!recall("sessionStorage", "playing")) return;
  await join(arena);
  tell(arena, "The page was reloaded, and you are back in the match.");
}

start().catch((error: unknown) => {
  progress.hidden = true;
  show(
    "loading",
    `The arena cannot start in this browser: ${error instanceof Error ? error.message : String(error)}.`,
    true,
  );
});
