// Makes one map's mesh and lightmap, so that the page's frames never wait for them.

import { instantiate, withBytes } from "./module.js";

export interface SceneryJob {
  compiled: WebAssembly.Module;
  map: Uint8Array;
}

onmessage = async ({ data: { compiled, map } }: MessageEvent<SceneryJob>) => {
  const module = await instantiate(compiled, {
    postScenery(at: number, size: number) {
      const bytes = module.HEAPU8.slice(at, at + size);
      postMessage(bytes, { transfer: [bytes.buffer] });
    },
  });
  withBytes(module, map, (at, size) => module._arena_make_scenery(at, size));
  close();
};
