import { defineConfig } from "vitest/config";

const long = process.env.NESTBOX_LONG !== undefined;

export default defineConfig({
  test: {
    include: ["tests/web/**/*.test.ts", "tests/determinism/*.test.ts", ...(long ? ["tests/long/*.test.ts"] : [])],
    // The default leaves one core free, which on two cores is half of them.
    maxWorkers: "100%",
    testTimeout: long ? 1_800_000 : 180_000,
    hookTimeout: 180_000,
  },
});
