import { BodyState, STATE_STRIDE } from "../binding/records.js";

/** Writes the states a `fraction` of the way through a step. An object that is at only one end stays there. */
export function interpolate(before: Float32Array, after: Float32Array, fraction: number, out: Float32Array): void {
  out.set(before);
  if (fraction === 0 && before.length >= after.length) return;
  for (let at = 0; at < after.length; at += STATE_STRIDE) {
    if (after[at + 3] === BodyState.gone) continue;
    if (at >= before.length || before[at + 3] === BodyState.gone) {
      for (let i = at; i < at + STATE_STRIDE; i++) out[i] = after[i];
      continue;
    }
    let alignment = 0;
    for (let i = at + 4; i < at + 8; i++) alignment += before[i] * after[i];
    let square = 0;
    for (let i = at + 4; i < at + 8; i++) {
      out[i] = before[i] + ((alignment < 0 ? -after[i] : after[i]) - before[i]) * fraction;
      square += out[i] * out[i];
    }
    const inverse = 1 / Math.sqrt(square);
    for (let i = at + 4; i < at + 8; i++) out[i] *= inverse;
    for (let i = at; i < at + 3; i++) out[i] += (after[i] - before[i]) * fraction;
    // The test for equality keeps infinite bounds infinite.
    for (let i = at + 8; i < at + 14; i++) if (after[i] !== before[i]) out[i] += (after[i] - before[i]) * fraction;
  }
}
