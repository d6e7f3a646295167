// The arena's client, which is the window's own code: see ../player.hpp.

import { Hud } from "./hud.js";
import { type ArenaModule, instantiate, withBytes } from "./module.js";
import type { SceneryJob } from "./scenery-worker.js";
import { Speaker } from "./speaker.js";
import type { Channel } from "./tickback/channel.js";

export type Status =
  | { state: "ended"; reason?: string; detail?: string }
  | {
      state: "joining" | "playing";
      teams: boolean;
      maySwitch: boolean;
      pingMs: number;
      addedDelayMs: number;
      shotError: number | null;
    };

/** The exports that take and give only text and flags. */
type Export =
  | "set"
  | "get"
  | "join"
  | "leave"
  | "status"
  | "shot_log"
  | "last_frame"
  | "start"
  | "press"
  | "release"
  | "release_all"
  | "say"
  | "choose_side"
  | "announce";

function hasGraphicsCard(): boolean {
  const probe = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  if (!probe) return false;
  const name = String(
    probe.getParameter(probe.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER),
  );
  probe.getExtension("WEBGL_lose_context")?.loseContext();
  return !/swiftshader|llvmpipe|software/i.test(name);
}

export class Arena {
  /** The share of the display's pixels, each way, that the world is drawn with. */
  resolution = 1;
  #module!: ArenaModule;
  #channel?: Channel;
  #worker?: Worker;
  #speaker?: Speaker;

  private constructor(
    readonly world: HTMLCanvasElement,
    readonly hud: Hud,
  ) {}

  static async start(compiled: WebAssembly.Module, world: HTMLCanvasElement, hud: HTMLCanvasElement): Promise<Arena> {
    const arena = new Arena(world, new Hud(hud));
    const memory = (): Uint8Array<ArrayBuffer> => arena.#module.HEAPU8;
    arena.#module = await instantiate(compiled, {
      ...arena.hud.imports(memory),
      sendDatagram: (at: number, size: number) => arena.#channel?.send(memory().subarray(at, at + size)),
      prepareScenery: (at: number, size: number) =>
        arena.#prepareScenery({ compiled, map: memory().slice(at, at + size) }),
    });
    arena.#openGraphics();
    return arena;
  }

  #openGraphics(): void {
    const { GL } = this.#module;
    // Without a graphics card, smoothing costs more than it is worth.
    const isSmooth = hasGraphicsCard();
    const attributes = { antialias: isSmooth, alpha: false, depth: true, powerPreference: "high-performance" };
    const context = GL.createContext(this.world, { majorVersion: 2, enableExtensionsByDefault: true, ...attributes });
    if (!context) throw new Error("it has no WebGL 2");
    GL.makeContextCurrent(context);
    const trouble = this.call("start", isSmooth);
    if (trouble) throw new Error(trouble);
  }

  #prepareScenery(job: SceneryJob): void {
    this.#worker?.terminate();
    const worker = (this.#worker = new Worker(new URL("scenery-worker.js", import.meta.url), { type: "module" }));
    worker.onmessage = ({ data }: MessageEvent<Uint8Array>) => {
      if (worker === this.#worker)
        withBytes(this.#module, data, (at, size) => this.#module._arena_take_scenery(at, size));
    };
    worker.postMessage(job);
  }

  call(request: Export, ...values: (string | boolean)[]): string {
    return this.#module.ccall(
      `arena_${request}`,
      "string",
      values.map((value) => typeof value),
      values,
    );
  }

  get status(): Status {
    return JSON.parse(this.call("status")) as Status;
  }

  /** Call it in a click. */
  allowSound(): void {
    this.#speaker ??= new Speaker(this.#module);
  }

  join(channel: Channel, name: string, secretKey: string, password: string): void {
    this.#channel = channel;
    channel.onDatagram = (datagram) =>
      withBytes(this.#module, datagram, (at, size) => this.#module._arena_receive(at, size));
    const trouble = this.call("join", name, secretKey, channel.serverKey, password);
    if (trouble) throw new Error(trouble);
  }

  /** In counts of the mouse. */
  turn(right: number, down: number): void {
    this.#module._arena_turn(right, down);
  }

  runFrame(withPanel: boolean, isTyping: boolean): void {
    const pixels = (length: number, share: number): number =>
      Math.max(1, Math.round(length * devicePixelRatio * share));
    const [width, height] = [pixels(innerWidth, this.resolution), pixels(innerHeight, this.resolution)];
    if (this.world.width !== width || this.world.height !== height) Object.assign(this.world, { width, height });
    this.hud.begin(pixels(innerWidth, 1), pixels(innerHeight, 1));
    this.#module._arena_run_frame(width, height, withPanel, isTyping);
    this.#speaker?.fill();
  }

  runUnseen(): void {
    this.#module._arena_run_unseen();
  }
}
