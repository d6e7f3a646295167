import * as abi from "./abi.g.js";
import { putBytes, scoped, take } from "./memory.js";
import { check, native, tb, TickbackError } from "./wasm.js";

export type Key = abi.Key;

export function hexOf({ bytes }: Key): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A lasting identity for a server or a player. Each half is 64 hexadecimal digits. */
export function generateKey(): { secretKey: string; publicKey: string } {
  return scoped(() => {
    const [secret, shown] = [take(abi.Key.size), take(abi.Key.size)];
    check(native.tb_key_generate(tb, secret, shown));
    return { secretKey: hexOf(abi.Key.read(secret)), publicKey: hexOf(abi.Key.read(shown)) };
  });
}

/** @internal A null pointer stands for no key. */
export function putKey(hex: string | undefined): number {
  if (hex === undefined) return 0;
  const digits = hex.trim();
  if (!/^[0-9a-f]{64}$/i.test(digits)) throw new TickbackError("a key is 64 hexadecimal digits");
  return putBytes(Uint8Array.from({ length: abi.Key.size }, (_, i) => parseInt(digits.slice(2 * i, 2 * i + 2), 16)));
}
