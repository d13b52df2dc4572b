import { chmodSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig, type Plugin } from "vite";

const ENGINE = resolve("web/index.ts");

/** The other entries import the engine entry at run time, so that a program has one engine and one kind of error. */
const shareEngine: Plugin = {
  name: "share-engine",
  enforce: "pre",
  applyToEnvironment: ({ name }) => name !== "client",
  async resolveId(source, importer) {
    const found = source.endsWith("/index.js") && (await this.resolve(source, importer));
    return found && resolve(found.id) === ENGINE ? { id: "./index.js", external: true } : null;
  },
  renderChunk(code, { fileName }) {
    if (code.includes("WebAssembly.")) this.error(`${fileName} holds a second engine; import it from web/index.ts`);
  },
};

const executable: Plugin = {
  name: "executable",
  applyToEnvironment: ({ name }) => name === "cli",
  writeBundle: () => chmodSync("dist/cli.js", 0o755),
};

export default defineConfig({
  plugins: [shareEngine, executable],
  builder: {},
  build: { target: "es2022", emptyOutDir: false },
  environments: {
    // The engine entry: one minified file with the wasm inside, so that importing it costs one read and one parse.
    client: {
      build: {
        lib: { entry: "web/index.ts", formats: ["es"], fileName: "index" },
        rolldownOptions: { output: { minify: true, keepNames: true } },
      },
    },
    three: {
      consumer: "client",
      build: {
        minify: false,
        lib: { entry: "web/three.ts", formats: ["es"], fileName: "three" },
        rolldownOptions: { external: /^three(\/|$)/, treeshake: { moduleSideEffects: false } },
      },
    },
    // Its libraries are bundled, so that those who only import the engine install none of them.
    cli: {
      consumer: "server",
      resolve: { noExternal: true },
      build: { rolldownOptions: { input: { cli: "web/cli/main.ts" }, treeshake: { moduleSideEffects: false } } },
    },
  },
});
