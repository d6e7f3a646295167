// Maths that gives the same bits in every JavaScript engine, which Math.sin and its kin do not. Angles are degrees.

import * as abi from "./abi.g.js";
import { fetchStruct, put } from "./memory.js";
import { native } from "./wasm.js";

export type Vec3 = abi.Vec3;
export type Quat = abi.Quat;
export type Angles = abi.Angles;
export type Bounds = abi.Bounds;

export const add = (a: Vec3, b: Vec3): Vec3 => ({ x: a.x + b.x, y: a.y + b.y, z: a.z + b.z });
export const subtract = (a: Vec3, b: Vec3): Vec3 => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });
export const scale = (v: Vec3, k: number): Vec3 => ({ x: v.x * k, y: v.y * k, z: v.z * k });
export const dot = (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const cross = (a: Vec3, b: Vec3): Vec3 => ({
  x: a.y * b.z - a.z * b.y,
  y: a.z * b.x - a.x * b.z,
  z: a.x * b.y - a.y * b.x,
});
export const length = (v: Vec3): number => Math.sqrt(dot(v, v));
/** A zero vector stays zero. */
export const normalize = (v: Vec3): Vec3 => scale(v, 1 / (length(v) || 1));

export const sin = (degrees: number): number => native.tb_sin(degrees);
export const cos = (degrees: number): number => native.tb_cos(degrees);
export const atan2 = (y: number, x: number): number => native.tb_atan2(y, x);

/** The unit vector along a look. */
export function forward(angles: Angles): Vec3 {
  return fetchStruct(abi.Vec3, (result) => native.tb_forward(result, put(abi.Angles, angles)));
}

/** The level unit vector to the right of a look. */
export function right(angles: Angles): Vec3 {
  return fetchStruct(abi.Vec3, (result) => native.tb_right(result, put(abi.Angles, angles)));
}

export function anglesOf(direction: Vec3): Angles {
  return fetchStruct(abi.Angles, (result) => native.tb_angles_of(result, put(abi.Vec3, direction)));
}

/** The anticlockwise rotation about the unit vector `axis`. */
export function rotation(axis: Vec3, degrees: number): Quat {
  return fetchStruct(abi.Quat, (result) => native.tb_rotation(result, put(abi.Vec3, axis), degrees));
}

export function rotate(by: Quat, v: Vec3): Vec3 {
  return fetchStruct(abi.Vec3, (result) => native.tb_rotate(result, put(abi.Quat, by), put(abi.Vec3, v)));
}
