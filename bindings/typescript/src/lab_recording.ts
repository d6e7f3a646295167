// The demo that `tickback inspect --run` asks a lab for. The module has no files, so it is written from here.

import { heap, scoped, take } from "./memory.js";
import { check, native, readHandle, tb } from "./wasm.js";

export class LabRecording {
  readonly #recorder: bigint;
  readonly #append: (bytes: Uint8Array) => void;
  readonly #stopAtExit = (): void => this.stop();

  /** Undefined unless this is Node, and TICKBACK_RECORD_LABS names a folder. */
  static startIfAsked(server: bigint): LabRecording | undefined {
    const folder = "process" in globalThis ? process.env.TICKBACK_RECORD_LABS : undefined;
    return folder ? new LabRecording(server, folder) : undefined;
  }

  private constructor(server: bigint, folder: string) {
    const files = process.getBuiltinModule("node:fs");
    let number = 1;
    while (files.existsSync(`${folder}/lab-${number}.tbd`)) ++number;
    const path = `${folder}/lab-${number}.tbd`;
    files.writeFileSync(path, "", { flag: "wx" });
    this.#append = (bytes) => files.appendFileSync(path, bytes);
    this.#recorder = scoped(() => {
      const result = take(8);
      check(native.tb_recorder_create(tb, server, result));
      return readHandle(result);
    });
    check(native.tb_recorder_start_in_memory(tb, this.#recorder));
    process.once("exit", this.#stopAtExit);
  }

  /** Moves what has been recorded so far to the file. */
  flush(): void {
    scoped(() => {
      const result = take(8);
      check(native.tb_recorder_take_bytes(tb, this.#recorder, result, result + 4));
      const at = heap.view.getUint32(result, true);
      this.#append(heap.bytes.subarray(at, at + heap.view.getUint32(result + 4, true)));
    });
  }

  stop(): void {
    process.off("exit", this.#stopAtExit);
    // It fails if the lab never ran, which is no reason to fail the program.
    native.tb_recorder_stop(tb, this.#recorder);
    this.flush();
    check(native.tb_recorder_destroy(tb, this.#recorder));
  }
}
