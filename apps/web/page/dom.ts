export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/** A browser may refuse to store anything, and the page then forgets. */
export function recall(store: "localStorage" | "sessionStorage", key: string): string | undefined {
  try {
    return window[store].getItem(`tickback.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(store: "localStorage" | "sessionStorage", key: string, value: string): void {
  try {
    window[store].setItem(`tickback.${key}`, value);
  } catch {
    // As above.
  }
}
