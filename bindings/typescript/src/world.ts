import * as abi from "./abi.g.js";
import { addUser, fetchAll, removeUser, userOf } from "./game.js";
import type { Bounds, Vec3 } from "./math.js";
import { bytesOf, fetchStruct, heap, put, putAll, putBytes, putText, scoped, take } from "./memory.js";
import { check, native, readHandle, supply, tb } from "./wasm.js";

export type Trace = abi.Trace;
export type Contents = abi.Contents;

/** Triangles, which stop boxes and rays from both sides. z is up. */
export interface Mesh {
  /** x, y and z of each vertex in turn. */
  positions: ArrayLike<number>;
  /** Three for each triangle, anticlockwise when it is seen from the front. */
  indices: ArrayLike<number>;
  material?: abi.Material;
}

/** The twelve triangles of a box between two corners, as for a floor or a wall. */
export function boxMesh(min: Vec3, max: Vec3): Mesh {
  return {
    positions: [min.z, max.z].flatMap((z) => [min.y, max.y].flatMap((y) => [min.x, y, z, max.x, y, z])),
    indices: [
      0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
    ],
  };
}

/** Moves a box, which has no size for a ray. Returns nothing if the way is free. It must answer alike on both ends. */
export type Sweep = (from: Vec3, to: Vec3, box: Bounds) => Partial<Trace> | undefined;

supply("sweep", (from: number, to: number, box: number, trace: number, user: number) => {
  abi.Trace.write(trace, (userOf(user) as Sweep)(abi.Vec3.read(from), abi.Vec3.read(to), abi.Bounds.read(box)) ?? {});
});

/** What movement and shots collide with. */
export class World {
  /** @internal */
  readonly handle: bigint;
  readonly #user: number;

  private constructor(make: (result: number) => number, user = 0) {
    this.#user = user;
    this.handle = scoped(() => {
      const result = take(8);
      check(make(result));
      return readHandle(result);
    });
  }

  /** Reads a Quake .map, which need not be trusted. `name` only goes into errors. Doors and lifts are left out. */
  static fromMap(map: Uint8Array | string, name = "the map"): World {
    const bytes = bytesOf(map);
    return new World((result) => native.tb_world_parse_map(tb, putBytes(bytes), bytes.length, putText(name), result));
  }

  /** Copies a level from triangles, such as those of a three.js geometry. Coordinates are within ±65,536. */
  static fromMeshes(meshes: readonly Mesh[]): World {
    return new World((result) => {
      const defs = meshes.map(({ positions, indices, material }) => ({
        vertices: putBytes(new Uint8Array(Float32Array.from(positions).buffer)),
        vertexCount: Math.floor(positions.length / 3),
        indices: putBytes(new Uint8Array(Uint32Array.from(indices).buffer)),
        indexCount: indices.length,
        material,
      }));
      return native.tb_world_build(
        tb,
        put(abi.LevelDef, { meshes: putAll(abi.MeshDef, defs), meshCount: defs.length }),
        result,
      );
    });
  }

  /** Stands for your own physics. */
  static fromSweep(sweep: Sweep): World {
    const user = addUser(sweep);
    return new World((result) => {
      const def = put(abi.WorldDef, { user });
      native.ts_fill_world(def);
      return native.tb_world_create(tb, def, result);
    }, user);
  }

  /** A map's places for players to start. */
  spawnPoints(): { origin: Vec3; yaw: number }[] {
    return fetchAll(
      abi.Vec3.size + 4,
      (index, at) => native.tb_world_spawn_point(tb, this.handle, index, at, at + abi.Vec3.size),
      (at) => ({ origin: abi.Vec3.read(at), yaw: heap.view.getFloat32(at + abi.Vec3.size, true) }),
    );
  }

  ray(from: Vec3, to: Vec3): Trace {
    return this.#trace((trace) => native.tb_world_ray(tb, this.handle, put(abi.Vec3, from), put(abi.Vec3, to), trace));
  }

  /** Moves a `box`, given relative to its origin, from one point towards another. */
  sweep(from: Vec3, to: Vec3, box: Bounds): Trace {
    return this.#trace((trace) =>
      native.tb_world_sweep(tb, this.handle, put(abi.Vec3, from), put(abi.Vec3, to), put(abi.Bounds, box), trace),
    );
  }

  contents(point: Vec3): Contents {
    return scoped(() => {
      const at = take(4);
      check(native.tb_world_contents(tb, this.handle, put(abi.Vec3, point), at));
      return abi.Contents.nameOf(heap.view.getInt32(at, true));
    });
  }

  /** Frees it. Nothing else does. */
  destroy(): void {
    check(native.tb_world_destroy(tb, this.handle));
    removeUser(this.#user);
  }

  #trace(fetch: (trace: number) => number): Trace {
    return fetchStruct(abi.Trace, (trace) => check(fetch(trace)));
  }
}
