import { serve } from "tickback/node";
import { duel } from "./page/game.js";

const { url } = await serve(duel, { pages: "page", port: Number(process.argv[2] ?? 8080) });
console.log(`Open ${url} in two windows`);
