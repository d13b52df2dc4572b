const seconds = Number(process.env.NESTBOX_FUZZ_SECONDS ?? 0);

/** For fast-check: a few seeded cases, or with NESTBOX_FUZZ_SECONDS, fresh ones for that long. */
export const fuzzOptions = (quickRuns) =>
  seconds > 0 ? { numRuns: 1e9, interruptAfterTimeLimit: seconds * 1000 } : { seed: 1, numRuns: quickRuns };
