import type { IslandRecord } from "../../binding/records.js";

/** Errors closer than this look alike in the list, and their noise would only shuffle it. */
const ERROR_STEP = 1e-4;
const levelOf = ({ error }: IslandRecord): number => Math.round(error / ERROR_STEP);

/** Capped islands, then those with the most error, then the largest. */
export const worstFirst = (islands: readonly IslandRecord[]): IslandRecord[] =>
  islands.toSorted(
    (a, b) => Number(b.capped) - Number(a.capped) || levelOf(b) - levelOf(a) || b.bodies - a.bodies || a.body - b.body,
  );
