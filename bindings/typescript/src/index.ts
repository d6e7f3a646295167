// Tickback for a page or for Node. What needs Node is in node.ts.

import "./callbacks.js";

export * from "./browser.js";
export { Client, type ClientConfig, type ClientInfo, type ConnectionState, type Correction } from "./client.js";
export * from "./fields.js";
export type { Entity, Event, Game, Reason, Viewer } from "./game.js";
export { generateKey, hexOf, type Key } from "./keys.js";
export * from "./lab.js";
export * from "./math.js";
export * from "./movement.js";
export * from "./projectiles.js";
export { type Address, type Applicant, type PlayerInfo, Server, type ServerConfig, type ServerInfo } from "./server.js";
export * from "./step.js";
export * from "./types.js";
export * from "./view.js";
export { TickbackError } from "./wasm.js";
export * from "./world.js";
