import type { EntityId } from "./fields.js";
import type { Entity } from "./game.js";
import type { Type } from "./types.js";

interface Loan extends Entity<unknown> {
  type: Type<unknown>;
  at: number;
}

/** Freezes a state and the vectors and arrays in it. Those are copied first, since the game may share them. */
function revoke(state: Record<string, unknown>): object {
  for (const name in state) {
    const value = state[name];
    if (typeof value === "object" && value !== null)
      state[name] = revoke(
        (Array.isArray(value) ? [...(value as unknown[])] : { ...value }) as Record<string, unknown>,
      );
  }
  return Object.freeze(state);
}

/** Plain copies of entities, which a game may change, and which are written back to where they came from. */
export class Loans {
  readonly #loans = new Map<EntityId, Loan>();

  /** `at` is the entity's address in the library. Asking twice gives the same object. */
  lend<State>(type: Type<State>, id: EntityId, at: number): Entity<State> {
    let loan = this.#loans.get(id);
    if (loan === undefined) {
      // A property that is not described would be lost, so adding one throws.
      loan = { id, state: Object.preventExtensions(type.field.read(at)), type, at };
      this.#loans.set(id, loan);
    }
    return { id, state: loan.state as State };
  }

  /** Writes one entity back and forgets it, before the library takes it away. */
  settle(id: EntityId): void {
    const loan = this.#loans.get(id);
    if (loan === undefined) return;
    this.#loans.delete(id);
    loan.type.field.write(loan.at, loan.state);
  }

  /** An entity has a new id, in the same place. */
  rename(id: EntityId, reborn: EntityId): void {
    const loan = this.#loans.get(id);
    if (this.#loans.delete(id) && loan) this.#loans.set(reborn, loan);
  }

  /** Writes all back, for a call that reads them. */
  write(): void {
    for (const { type, at, state } of this.#loans.values()) type.field.write(at, state);
  }

  /** Ends every loan. The copies are frozen, so that a change that comes too late throws and is not lost. */
  recall(): void {
    if (this.#loans.size === 0) return;
    try {
      this.write();
    } finally {
      for (const { state } of this.#loans.values()) revoke(state as Record<string, unknown>);
      this.#loans.clear();
    }
  }
}
