// Turns the keyboard and the mouse into the window's actions, while the pointer is locked.

import type { Arena } from "./arena.js";

/** Keys go by their place, so WASD is in the same spot on any layout. The names are those of window::actions. */
const actions = new Map(
  Object.entries({
    KeyW: "forward",
    KeyS: "back",
    KeyA: "left",
    KeyD: "right",
    ArrowUp: "forward",
    ArrowDown: "back",
    ArrowLeft: "left",
    ArrowRight: "right",
    Space: "jump",
    KeyC: "crouch",
    KeyE: "use",
    KeyX: "turn_around",
    KeyQ: "mark",
    KeyG: "give",
    Tab: "scores",
    Digit1: "machinegun",
    Digit2: "shotgun",
    Digit3: "lightning",
    Digit4: "rail",
    Digit5: "rocket",
    Digit6: "grenade",
    Digit7: "laser",
  }),
);

/** In milliseconds. A touchpad reports one flick as many turns of a wheel. */
const wheelPause = 120;

export function listenToControls(arena: Arena, isPlaying: () => boolean): void {
  addEventListener("keydown", (event) => {
    const action = actions.get(event.code);
    if (!isPlaying() || action === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) arena.call("press", action);
  });
  addEventListener("keyup", (event) => arena.call("release", actions.get(event.code) ?? ""));
  addEventListener("blur", () => arena.call("release_all"));

  const isAiming = (): boolean => isPlaying() && document.pointerLockElement !== null;
  addEventListener("mousemove", (event) => isAiming() && arena.turn(event.movementX, event.movementY));
  addEventListener("mousedown", (event) => isAiming() && event.button === 0 && arena.call("press", "fire"));
  addEventListener("mouseup", (event) => event.button === 0 && arena.call("release", "fire"));

  let turnedAt = 0;
  addEventListener("wheel", ({ deltaY, timeStamp }) => {
    if (!isAiming() || deltaY === 0 || timeStamp < turnedAt + wheelPause) return;
    turnedAt = timeStamp;
    arena.call("press", deltaY > 0 ? "next_weapon" : "previous_weapon");
  });
}

/** Asks for the mouse's raw counts where the browser has them. False if it refuses, as it does just after Escape. */
export async function lockPointer(target: HTMLElement): Promise<boolean> {
  const request = (options?: PointerLockOptions): Promise<void> =>
    // Older browsers return no promise, and only send an event.
    target.requestPointerLock(options) ??
    new Promise((resolve, reject) => {
      document.addEventListener("pointerlockchange", () => resolve(), { once: true });
      document.addEventListener("pointerlockerror", () => reject(new Error("refused")), { once: true });
    });
  if (document.pointerLockElement === target) return true;
  try {
    await request({ unadjustedMovement: true }).catch(() => request());
    return true;
  } catch {
    return false;
  }
}
