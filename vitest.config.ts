import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/web/**/*.test.ts", "tests/determinism/*.test.ts"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
