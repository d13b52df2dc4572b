// What makes dist/element.js one small script that works anywhere.
import { basename } from "node:path";
import type { Plugin } from "vite";

const NOTICE =
  "/*! Nestbox, with three.js, Preact, Valibot, jsonc-parser and @exodus/bytes (all MIT), and Lucide icons (ISC). */";

/**
 * Wraps the script in a named function, whose text web/element.ts gives to its workers. It is also made safe to paste
 * into any page: nothing in it can end a script element, and being ASCII it reads the same in every encoding.
 */
const selfContained: Plugin = {
  name: "self-contained",
  enforce: "post",
  generateBundle(_, bundle) {
    const files = Object.values(bundle);
    const [chunk] = files;
    if (files.length > 1 || chunk.type !== "chunk") this.error("The element must be one script");
    const escaped = chunk.code
      .replace(/<(\/script|!--)/gi, "\\x3c$1")
      .replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
    chunk.code = `${NOTICE}\n(function nestboxBundle(nestboxRole){"use strict";${escaped}\n})("page");\n`;
  },
};

const UNUSED_SHADERS =
  /\/(mesh(physical|toon|matcap|lambert|normal)|backgroundCube|cube|equirect|sprite|linedashed|(lights_(physical|toon|lambert)|transmission|iridescence|clearcoat|envmap_physical|cube_uv)\w*)\.glsl\.js$/;
const UNUSED_MODULES: Record<string, string> = {
  "WebXRManager.js":
    "export class WebXRManager { enabled = false; isPresenting = false; addEventListener() {} removeEventListener() {} getEnvironmentBlendMode() {} dispose() {} }",
  "WebGLEnvironments.js": "export function WebGLEnvironments() { return { get: () => null, dispose() {} }; }",
  "DFGLUTData.js": "export const getDFGLUT = () => null;",
};

/** three.js's renderer imports every material, XR and environment maps. The viewer needs none of these. */
const leanThree: Plugin = {
  name: "lean-three",
  enforce: "pre",
  resolveId(source, importer) {
    return source === "three" ? this.resolve("three/src/Three.js", importer) : null;
  },
  load(id) {
    if (!id.includes("/three/src/")) return null;
    if (UNUSED_SHADERS.test(id)) return 'export default ""; export const vertex = "", fragment = "";';
    return UNUSED_MODULES[basename(id)];
  },
  transform(code, id) {
    if (!/\/three\/.*(\.glsl|LineMaterial)\.js$/.test(id)) return null;
    return code.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "").replace(/\s*\n\s*/g, "\n");
  },
};

export const elementPlugins = (environment: string): Plugin[] =>
  [leanThree, selfContained].map((plugin) => ({ ...plugin, applyToEnvironment: ({ name }) => name === environment }));
