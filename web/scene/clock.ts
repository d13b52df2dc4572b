import type { Body } from "../binding/body.js";
import { positive, size } from "../binding/checks.js";
import { add, normalizeQuad, type Quad, scale, type Triple } from "../binding/math.js";
import { POSE_STRIDE } from "../binding/records.js";
import type { World } from "../binding/world.js";

/** The most time, in seconds, that one call makes up for, so that a hidden tab is not followed by a race. */
export const MOST_CATCH_UP = 0.1;

function copyInto(target: Float32Array, source: Float32Array): Float32Array {
  if (target.length !== source.length) return source.slice();
  target.set(source);
  return target;
}

/** Turns elapsed time into whole steps, and keeps the poses around the last of them for drawing in between. */
export class Clock {
  /** The part of a step that is left over, from 0 to 1. */
  fraction = 0;
  #before: Float32Array = new Float32Array(0);
  #after: Float32Array = new Float32Array(0);
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  advance(elapsed: number, limit: number, timestep: number, step: () => void): number {
    const owed = this.fraction + Math.min(size("elapsed", elapsed), positive("limit", limit)) / timestep;
    // A sum of sixtieths can fall a hair short of a whole step.
    const steps = Math.floor(owed + 1e-6);
    this.fraction = Math.max(owed - steps, 0);
    for (let taken = 1; taken <= steps; taken++) {
      if (taken === steps) this.#before = copyInto(this.#before, this.#world.poses);
      step();
      if (this.#world.destroyed) return taken; // A listener has disposed of it.
      if (taken === steps) this.#after = copyInto(this.#after, this.#world.poses);
    }
    return steps;
  }

  /** The pose of the centre of mass to draw now. A body that is new, or was moved since the step, is where it is. */
  poseOf(body: Body): { position: Triple; quaternion: Quad } {
    const at = body.slot * POSE_STRIDE;
    const [now, before, after] = [this.#world.poses, this.#before, this.#after].map((poses) =>
      poses.subarray(at, at + POSE_STRIDE),
    );
    const stepped = before[3] > 0 && now.every((value, i) => i === 3 || value === after[i]);
    const position: Triple = [now[0], now[1], now[2]];
    const quaternion: Quad = [now[4], now[5], now[6], now[7]];
    if (!stepped) return { position, quaternion };
    const { fraction } = this;
    const rest = 1 - fraction;
    const alignment = quaternion.reduce((sum, part, i) => sum + part * before[4 + i], 0);
    const blended = quaternion.map((part, i) => part * fraction + before[4 + i] * (alignment < 0 ? -rest : rest));
    return {
      position: add(scale([before[0], before[1], before[2]], rest), scale(position, fraction)),
      quaternion: normalizeQuad(blended as unknown as Quad),
    };
  }
}
