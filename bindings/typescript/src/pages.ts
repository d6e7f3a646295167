// Serves a game's page from Node, with this package's own files beside it.

import { readFile, realpath, stat } from "node:fs/promises";
import type { IncomingMessage, RequestListener } from "node:http";
import { extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** Nothing else is served, so that a key or a config that lies in the folder stays private. */
const mediaTypes = new Map([
  [".html", "text/html; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".mjs", "text/javascript; charset=utf-8"],
  [".wasm", "application/wasm"],
  [".glb", "model/gltf-binary"],
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".webp", "image/webp"],
  [".svg", "image/svg+xml"],
  [".ico", "image/x-icon"],
  [".ogg", "audio/ogg"],
  [".mp3", "audio/mpeg"],
  [".wav", "audio/wav"],
  [".woff2", "font/woff2"],
]);

const library = fileURLToPath(new URL(".", import.meta.url));

interface Page {
  status: number;
  type: string;
  body: Uint8Array | string;
}

/** By real path. All requests for a file share one copy of it, until it changes. */
const copies = new Map<string, { changedAt: number; bytes: Promise<Uint8Array> }>();

async function copyOf(file: string): Promise<Uint8Array> {
  const { ctimeMs } = await stat(file);
  let copy = copies.get(file);
  if (copy?.changedAt !== ctimeMs) copies.set(file, (copy = { changedAt: ctimeMs, bytes: readFile(file) }));
  return copy.bytes;
}

async function readPage(folder: string, path: string): Promise<Page> {
  const [root, file] = await Promise.all([
    realpath(folder),
    realpath(join(folder, path.endsWith("/") ? path + "index.html" : path)),
  ]);
  const type = mediaTypes.get(extname(file));
  if (type === undefined || !file.startsWith(root + sep) || file.includes(sep + ".", root.length))
    throw new Error("it is private");
  return { status: 200, type, body: await copyOf(file) };
}

async function pageFor(request: IncomingMessage, folder: string | undefined, description: string): Promise<Page> {
  const plain = "text/plain; charset=utf-8";
  if (request.method !== "GET" && request.method !== "HEAD")
    return { status: 405, type: plain, body: "only GET is served\n" };
  try {
    const path = decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname);
    if (path === "/tickback.json") return { status: 200, type: "application/json", body: description };
    if (path.startsWith("/tickback/")) return await readPage(library, path.slice("/tickback".length));
    if (folder !== undefined) return await readPage(folder, path);
  } catch {
    // A file that is missing and one that is private get the same answer.
  }
  return { status: 404, type: plain, body: "there is no such page\n" };
}

export function pageListener(folder: string | undefined, description: string): RequestListener {
  return (request, response) => {
    void pageFor(request, folder, description).then(({ status, type, body }) => {
      if (body === description) response.setHeader("Access-Control-Allow-Origin", "*");
      response
        .writeHead(status, { "Content-Type": type, "Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff" })
        .end(body);
    });
  };
}
