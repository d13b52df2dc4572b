/** Makes each distinct shape once, so that bodies share it. */
export function sharing(create) {
  const made = new Map();
  return (shape) => made.get(shape) ?? made.set(shape, create(shape)).get(shape);
}

export const IDENTITY = [0, 0, 0, 1];
export const ZERO = [0, 0, 0];

/** Turns a capsule that lies along Y to lie along Z. */
export const Y_TO_Z = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
