/**
 * The little vector algebra that the JS side needs. It uses only + − × ÷ √, which every JS engine rounds alike, so
 * that a scene loads to the same bits everywhere.
 */

export interface Vector3 {
  x: number;
  y: number;
  z: number;
}
export interface Quaternion extends Vector3 {
  w: number;
}
export type Triple = readonly [number, number, number];
/** A quaternion as `[x, y, z, w]`. */
export type Quad = readonly [number, number, number, number];
export type VectorLike = Triple | Readonly<Vector3>;
export type QuaternionLike = Quad | Readonly<Quaternion>;

export const ZERO: Triple = [0, 0, 0];
export const IDENTITY: Quad = [0, 0, 0, 1];

export const toTriple = (v: VectorLike): Triple => ("x" in v ? [v.x, v.y, v.z] : v);
export const toQuad = (q: QuaternionLike): Quad => ("x" in q ? [q.x, q.y, q.z, q.w] : q);
export const toVector = (v: Triple): Vector3 => ({ x: v[0], y: v[1], z: v[2] });

export const add = (a: Triple, b: Triple): Triple => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Triple, b: Triple): Triple => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Triple, k: number): Triple => [a[0] * k, a[1] * k, a[2] * k];
export const dot = (a: Triple, b: Triple): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Triple): number => Math.sqrt(dot(a, a));
export const normalize = (a: Triple): Triple => scale(a, 1 / length(a));
export const cross = (a: Triple, b: Triple): Triple => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const conjugate = (q: Quad): Quad => [-q[0], -q[1], -q[2], q[3]];

export function normalizeQuad(q: Quad): Quad {
  const size = Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  return [q[0] / size, q[1] / size, q[2] / size, q[3] / size];
}

/** The rotation `b` followed by `a`. */
export const multiply = (a: Quad, b: Quad): Quad => [
  a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
  a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
  a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
  a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
];

/** Turns `v` by the unit quaternion `q`. */
export function rotate(q: Quad, v: Triple): Triple {
  const axis: Triple = [q[0], q[1], q[2]];
  const twice = scale(cross(axis, v), 2);
  return add(add(v, scale(twice, q[3])), cross(axis, twice));
}

/** The shortest rotation that takes +Z, the axis of capsules, cylinders and rays, to `direction`. */
export function rotationFromZ(direction: Triple): Quad {
  const [x, y, z] = normalize(direction);
  return z < -0.999999 ? [0, 1, 0, 0] : normalizeQuad([-y, x, 0, 1 + z]);
}
