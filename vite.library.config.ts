import { defineConfig } from "vite";

/** The engine entry: one minified file with the wasm inside, so that importing it costs one read and one parse. */
export default defineConfig({
  build: {
    target: "es2022",
    emptyOutDir: false,
    lib: { entry: "web/index.ts", formats: ["es"], fileName: "index" },
    rolldownOptions: { output: { minify: true, keepNames: true } },
  },
});
