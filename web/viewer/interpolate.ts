import { BodyState, STATE_STRIDE } from "../binding/records.js";

/**
 * Writes the states a `fraction` of the way through a step. An object that is at only one end stays there. Of what
 * follows the pose, only the bounds of spaces are blended: the rest is too fine a detail to show within a step.
 */
export function interpolate(before: Float32Array, after: Float32Array, fraction: number, out: Float32Array): void {
  out.set(before);
  if (fraction === 0 && before.length >= after.length) return;
  const rest = 1 - fraction;
  for (let at = 0; at < after.length; at += STATE_STRIDE) {
    const state = after[at + 3];
    if (state === BodyState.gone) continue;
    if (fraction >= 1 || at >= before.length || before[at + 3] === BodyState.gone) {
      for (let i = at; i < at + STATE_STRIDE; i++) out[i] = after[i];
    } else if (state === BodyState.static) {
      // The test for equality keeps infinite bounds infinite.
      for (let i = at + 8; i < at + 14; i++) if (after[i] !== before[i]) out[i] += (after[i] - before[i]) * fraction;
    } else {
      out[at] = before[at] * rest + after[at] * fraction;
      out[at + 1] = before[at + 1] * rest + after[at + 1] * fraction;
      out[at + 2] = before[at + 2] * rest + after[at + 2] * fraction;
      const x0 = before[at + 4];
      const y0 = before[at + 5];
      const z0 = before[at + 6];
      const w0 = before[at + 7];
      const alignment = x0 * after[at + 4] + y0 * after[at + 5] + z0 * after[at + 6] + w0 * after[at + 7];
      const share = alignment < 0 ? -fraction : fraction;
      const inverse = 1 / Math.sqrt(rest * rest + share * share + 2 * rest * share * alignment);
      out[at + 4] = (x0 * rest + after[at + 4] * share) * inverse;
      out[at + 5] = (y0 * rest + after[at + 5] * share) * inverse;
      out[at + 6] = (z0 * rest + after[at + 6] * share) * inverse;
      out[at + 7] = (w0 * rest + after[at + 7] * share) * inverse;
    }
  }
}
