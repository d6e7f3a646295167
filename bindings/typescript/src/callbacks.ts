// Where the library's callbacks reach a game's hooks. native/callbacks.cpp declares them.

import * as abi from "./abi.g.js";
import { type End, endOf, fetchId } from "./game.js";
import { hexOf } from "./keys.js";
import { Loans } from "./loans.js";
import { heap, readText, writeText } from "./memory.js";
import type { Server } from "./server.js";
import { Step } from "./step.js";
import type { Type } from "./types.js";
import { native, supply, tb } from "./wasm.js";

const mostHitboxes = 64;
const refusalSize = 256;
const refusal = native.malloc(refusalSize);

/** The library copies it before any other callback runs. */
function refuse(why: string): number {
  writeText(refusal, refusalSize - 1, why);
  heap.bytes[refusal + refusalSize - 1] = 0;
  return refusal;
}

supply("load", (_tb: number, level: number, size: number, user: number) => {
  try {
    endOf(user).game.load?.(heap.bytes.slice(level, level + size));
    return 0;
  } catch (error) {
    return refuse(error instanceof Error ? error.message : String(error));
  }
});

supply("step", (_tb: number, handle: bigint, user: number) => {
  const end = endOf(user);
  const loans = new Loans();
  try {
    end.game.step(new Step(end, handle, loans));
  } finally {
    loans.recall();
  }
});

function runHook(user: number, handle: bigint, hook: (end: End, server: Server) => void): void {
  const end = endOf(user);
  const server = end.owner as Server;
  server.handle = handle;
  try {
    hook(end, server);
  } finally {
    server.loans.recall();
  }
}

supply("begin", (_tb: number, handle: bigint, user: number) =>
  runHook(user, handle, ({ game }, server) => game.begin?.(server)),
);
supply("tickWorld", (_tb: number, handle: bigint, user: number) =>
  runHook(user, handle, ({ game }, server) => game.tickWorld?.(server)),
);
supply("resolve", (_tb: number, handle: bigint, user: number) =>
  runHook(user, handle, ({ game }, server) => game.resolve?.(server)),
);
supply("join", (_tb: number, handle: bigint, client: number, user: number) =>
  runHook(user, handle, ({ game }, server) => game.join?.(server, client)),
);
supply("leave", (_tb: number, handle: bigint, client: number, reason: number, user: number) =>
  runHook(user, handle, ({ game }, server) => game.leave?.(server, client, abi.Reason.nameOf(reason))),
);

supply("relevance", (_tb: number, _handle: bigint, viewer: number, entity: number, user: number) => {
  const { game, owner } = endOf(user);
  const server = owner as Server;
  server.isReadOnly = true;
  try {
    return game.relevance?.(server, abi.Viewer.read(viewer), entity >>> 0) ?? 1;
  } finally {
    server.isReadOnly = false;
  }
});

supply("admit", (_tb: number, at: number, user: number) => {
  const { address, key, name, credentials, credentialsSize } = abi.Applicant.read(at);
  try {
    const why: unknown = (endOf(user).owner as Server).admit?.({
      address,
      key: hexOf(key),
      name,
      credentials: heap.bytes.slice(credentials, credentials + credentialsSize),
      password: readText(fetchId((text) => native.tb_context_applicant_password(tb, text))),
    });
    if (why !== undefined && typeof why !== "string")
      throw new TypeError("admit must return nothing, or a string that refuses the client");
    return why === undefined ? 0 : refuse(why);
  } catch (error) {
    // A stranger chooses the credentials, so a failure to read them must not stop the server.
    return refuse(`admit threw ${error instanceof Error ? error.name : "an exception"}`);
  }
});

function typeCalledFor(user: number): Type {
  return endOf(user).game.types[fetchId((at) => native.tb_context_callback_type(tb, at))];
}

supply("hitboxes", (_tb: number, state: number, out: number, user: number) => {
  const { name, field, options } = typeCalledFor(user);
  const hitboxes = typeof options.hitboxes === "function" ? options.hitboxes(field.read(state)) : [];
  if (hitboxes.length > mostHitboxes) throw new RangeError(`${name} has over ${mostHitboxes} hitboxes`);
  hitboxes.forEach((hitbox, i) => abi.Hitbox.write(out + i * abi.Hitbox.size, hitbox));
  return hitboxes.length;
});

supply("moveShared", (_tb: number, at: number, step: number, user: number) => {
  const { field, options } = typeCalledFor(user);
  const { dt, tick } = abi.SharedStep.read(step);
  const state = field.read(at);
  options.move?.(state, dt, tick);
  field.write(at, state);
});
