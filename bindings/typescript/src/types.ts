// A game's types: its command, entities, events, messages, effects and tuning.

import * as abi from "./abi.g.js";
import { type Field, type Fields, struct, type ValuesOf } from "./fields.js";
import { putAll, takeZeroed } from "./memory.js";
import { native } from "./wasm.js";

export type Role = abi.Role;
/** A shape that shots can hit. A box has `reach`, a sphere `radius`, and a capsule both. */
export type Hitbox = Partial<abi.Hitbox> & Pick<abi.Hitbox, "shape">;
/** A hitbox that follows an entity's fields, which is quicker than one from a function. */
export type Shape = Hitbox &
  Pick<abi.ShapeDef, "at"> &
  Partial<Pick<abi.ShapeDef, "when" | "is">> & {
    /** The field that turns it: a quaternion, an angle or a pair of angles. */
    turnedBy?: string;
  };

export interface EntityOptions<State> extends Partial<
  Pick<
    abi.TypeDef,
    "perClient" | "unowned" | "reckoning" | "convergence" | "reckoningLimit" | "sharing" | "sharedRadius"
  >
> {
  /** Shapes, or a function that depends on the state alone and returns up to 64 hitboxes in world space. */
  hitboxes?: readonly Shape[] | ((state: State) => readonly Hitbox[]);
  /** Moves a shared entity, such as a ball, by one tick of `dt` seconds. */
  move?: (state: State, dt: number, tick: number) => void;
}

/** The description of one kind of state. Make it with `entity`, `event` or the like. */
export class Type<State = object, R extends Role = Role> {
  /** @internal */
  readonly field: Field<State>;
  /** @internal */
  readonly size: number;
  /** @internal */
  readonly options: EntityOptions<object> & { audience?: abi.Audience };

  /** @internal */
  constructor(
    readonly role: R,
    readonly name: string,
    field: Field<State>,
    options: object = {},
  ) {
    this.field = field;
    this.size = field.size;
    this.options = options;
  }

  /** A new state, with these values and defaults for the rest. */
  create(values?: Partial<State>): State {
    return { ...this.field.initial(), ...values };
  }

  /** @internal Copies a state into scratch space. */
  put(state: Partial<State>): number {
    const at = takeZeroed(this.size);
    this.field.write(at, state as State);
    return at;
  }

  /** @internal Fills in a zeroed tb_type_def. */
  describe(at: number): void {
    const { hitboxes, move, ...options } = this.options;
    const fields = this.field.describe("", 0);
    const shapes = typeof hitboxes === "function" ? [] : (hitboxes ?? []);
    abi.TypeDef.write(at, {
      ...options,
      name: this.name,
      role: this.role,
      bytes: this.size,
      defaults: this.put({}),
      fields: putAll(abi.FieldDef, fields),
      fieldCount: fields.length,
      shapes: putAll(
        abi.ShapeDef,
        shapes.map((shape) => ({
          hitbox: shape as abi.Hitbox,
          at: shape.at,
          turn: shape.turnedBy,
          when: shape.when,
          is: shape.is ?? (shape.when ? 1 : 0),
        })),
      ),
      shapeCount: shapes.length,
    });
    native.ts_fill_type(at, typeof hitboxes === "function", move !== undefined);
  }
}

/** The plain object that a type describes, as in `StateOf<typeof Player>`. */
export type StateOf<T> = T extends Type<infer State> ? State : never;

/** What a player asks for in one tick. A game has exactly one. */
export function command<F extends Fields>(name: string, fields: F): Type<ValuesOf<F>, "command"> {
  return new Type("command", name, struct(fields));
}

export function entity<F extends Fields>(
  name: string,
  fields: F,
  options: EntityOptions<ValuesOf<F>>,
): Type<ValuesOf<F>, "entity"> {
  return new Type("entity", name, struct(fields), options);
}

/** Something that happens at a tick, such as a shot. */
export function event<F extends Fields>(
  name: string,
  fields: F,
  options?: { audience?: abi.Audience },
): Type<ValuesOf<F>, "event"> {
  return new Type("event", name, struct(fields), options);
}

/** Sent either way on request, and delivered once and in order. */
export function message<F extends Fields>(name: string, fields: F): Type<ValuesOf<F>, "message"> {
  return new Type("message", name, struct(fields));
}

/** A change that the server sends to one player, such as a knock, and that both ends run at the same command. */
export function effect<F extends Fields>(name: string, fields: F): Type<ValuesOf<F>, "effect"> {
  return new Type("effect", name, struct(fields));
}

/** Settings that steps depend on, and that can change during play. A game has at most one. */
export function tuning<F extends Fields>(name: string, fields: F): Type<ValuesOf<F>, "tuning"> {
  return new Type("tuning", name, struct(fields));
}
