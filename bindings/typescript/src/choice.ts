/** Which module to load. Node has the server and the lab, and a page is spared them unless it imports full.ts. */
export const choice = { isFull: import.meta.url.startsWith("file:") || typeof location === "undefined" };
