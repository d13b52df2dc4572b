import { defineConfig } from "vitest/config";

const long = process.env.NESTBOX_LONG !== undefined;

export default defineConfig({
  test: {
    include: ["tests/web/**/*.test.ts", "tests/determinism/*.test.ts", ...(long ? ["tests/long/*.test.ts"] : [])],
    testTimeout: long ? 1_800_000 : 180_000,
    hookTimeout: 180_000,
  },
});
