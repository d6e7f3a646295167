// Makes an instance of the arena's WebAssembly, in the page or in a worker.

/** What Emscripten gives. A function of exports.cpp is here under its name, after an underscore. */
export interface ArenaModule {
  HEAPU8: Uint8Array<ArrayBuffer>;
  GL: {
    createContext(canvas: HTMLCanvasElement, attributes: object): number;
    makeContextCurrent(context: number): void;
  };
  ccall(name: string, returns: "string", types: string[], values: unknown[]): string;
  _malloc(size: number): number;
  _free(at: number): void;
  _arena_receive(at: number, size: number): void;
  _arena_run_frame(width: number, height: number, withPanel: boolean, isTyping: boolean): void;
  _arena_run_unseen(): void;
  _arena_turn(right: number, down: number): void;
  _arena_sample_rate(): number;
  _arena_mix(at: number, count: number): void;
  _arena_make_scenery(at: number, size: number): void;
  _arena_take_scenery(at: number, size: number): void;
}

/** `supplied` holds those imports of page.hpp that this instance will use. */
export async function instantiate(
  compiled: WebAssembly.Module,
  supplied: WebAssembly.ModuleImports,
): Promise<ArenaModule> {
  const page = { ...supplied };
  for (const { module, name } of WebAssembly.Module.imports(compiled)) if (module === "page") page[name] ??= () => 0;
  const glue = (await import(new URL("arena-module.js", import.meta.url).href)) as {
    default(settings: object): Promise<ArenaModule>;
  };
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void => {
      WebAssembly.instantiate(compiled, { ...imports, page }).then(done, reject);
    };
    glue.default({ instantiateWasm }).then(resolve, reject);
  });
}

/** Lends `use` a copy of some bytes, in the module's memory. */
export function withBytes(module: ArenaModule, bytes: Uint8Array, use: (at: number, size: number) => void): void {
  const at = module._malloc(bytes.length);
  module.HEAPU8.set(bytes, at);
  use(at, bytes.length);
  module._free(at);
}

/** Compiles the module as it arrives. `progress` is told the share that has, if the server says how much is coming. */
export async function download(progress: (share: number) => void): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("arena-module.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  // With compression the length is that of the packed bytes, which cannot be counted here.
  const size = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
  let arrived = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      if (size > 0) progress((arrived += chunk.length) / size);
      next.enqueue(chunk);
    },
  });
  return WebAssembly.compileStreaming(
    new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } }),
  );
}
