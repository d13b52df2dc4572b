// The parts of the site beside the playground: the element's script, embed.html and the gallery's files.
import { readdirSync, readFileSync } from "node:fs";
import { build, type Plugin, type Rolldown } from "vite";

/** One minified classic script. */
async function bundle(entry: string): Promise<string> {
  const [{ output }] = (await build({
    configFile: false,
    logLevel: "warn",
    envPrefix: ["VITE_", "NESTBOX_SITE"],
    build: {
      target: "es2022",
      write: false,
      lib: { entry, formats: ["iife"], name: "nestboxPage" },
      rolldownOptions: { output: { minify: true } },
    },
  })) as Rolldown.RolldownOutput[];
  return output[0].code;
}

export const sitePages = (): Plugin => ({
  name: "site-pages",
  async generateBundle() {
    const emit = (fileName: string, source: string | Uint8Array) => this.emitFile({ type: "asset", fileName, source });
    emit("element.js", readFileSync("dist/element.js"));
    emit("embed.html", readFileSync("web/element/embed.html"));
    emit("embed.js", await bundle("web/element/embed.ts"));
    for (const name of readdirSync("scenes").filter((each) => each.endsWith(".json")))
      emit(`scenes/${name}`, readFileSync(`scenes/${name}`));
  },
});
