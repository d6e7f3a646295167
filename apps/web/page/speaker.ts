import type { ArenaModule } from "./module.js";

/** In seconds: how much sound is kept queued. It must outlast a slow frame, and it delays every sound. */
const lead = 0.06;

/** Plays what the arena's mixer makes. Browsers allow sound only after a click, so make it in one. */
export class Speaker {
  readonly #module: ArenaModule;
  readonly #rate: number;
  readonly #context: AudioContext;
  readonly #samples: number;
  /** In samples of the context's clock. */
  #queuedUntil = 0;

  constructor(module: ArenaModule) {
    this.#module = module;
    this.#rate = module._arena_sample_rate();
    this.#context = new AudioContext({ sampleRate: this.#rate, latencyHint: "interactive" });
    this.#samples = module._malloc(Math.ceil(lead * this.#rate) * 2 * Float32Array.BYTES_PER_ELEMENT);
  }

  /** Call it every frame. */
  fill(): void {
    if (this.#context.state !== "running") return;
    const now = Math.ceil(this.#context.currentTime * this.#rate);
    const start = Math.max(this.#queuedUntil, now);
    const count = now + Math.floor(lead * this.#rate) - start;
    if (count < 256) return;
    this.#module._arena_mix(this.#samples, 2 * count);
    const mixed = new Float32Array(this.#module.HEAPU8.buffer, this.#samples, 2 * count);
    const buffer = this.#context.createBuffer(2, count, this.#rate);
    for (const side of [0, 1]) {
      const samples = buffer.getChannelData(side);
      for (let i = 0; i < count; ++i) samples[i] = mixed[2 * i + side];
    }
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.start(start / this.#rate);
    this.#queuedUntil = start + count;
  }
}
