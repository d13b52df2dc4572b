import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import * as nestbox from "../../dist/index.js";
import { hashScenes } from "../determinism/gallery.mjs";
import { buildReplayWasm, replayNatively } from "../determinism/programs.mjs";
import { replayInWasm } from "../determinism/replay.mjs";

test.describe.configure({ timeout: 900_000 });

const PAGE = `<!doctype html><script type="module">
  import * as nestbox from "./index.js";
  import { hashScenes } from "./gallery.mjs";
  import { replayInWasm } from "./replay.mjs";
  const run = async () => ({
    replay: await replayInWasm(await (await fetch("replay.wasm")).arrayBuffer()),
    scenes: await hashScenes(nestbox, await (await fetch("scenes.json")).json()),
  });
  fetch("result", { method: "POST", body: JSON.stringify(await run().catch(String)) });
</script>`;

const scenes = readdirSync("scenes")
  .filter((file) => file.endsWith(".json"))
  .map((file) => readFileSync(`scenes/${file}`, "utf8"));
let wasm: Buffer;
let inNode: { replay: number[]; scenes: number[] };

test.beforeAll(async () => {
  test.setTimeout(900_000);
  wasm = buildReplayWasm();
  inNode = { replay: await replayInWasm(wasm), scenes: await hashScenes(nestbox, scenes) };
  expect(new Set(inNode.scenes).size).toBe(scenes.length);
});

/** Serves the page to `visit`, and resolves to what the page posts back. */
async function resultOf(visit) {
  const files = {
    "/": PAGE,
    "/index.js": readFileSync("dist/index.js"),
    "/gallery.mjs": readFileSync("tests/determinism/gallery.mjs"),
    "/replay.mjs": readFileSync("tests/determinism/replay.mjs"),
    "/replay.wasm": wasm,
    "/scenes.json": JSON.stringify(scenes),
  };
  const server = createServer(async (request, response) => {
    if (request.url === "/result") server.emit("result", JSON.parse((await request.toArray()).join("")));
    response.writeHead(200, { "content-type": request.url === "/" ? "text/html" : "text/javascript" });
    response.end(files[request.url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const [[result]] = await Promise.all([once(server, "result"), visit(`http://127.0.0.1:${server.address().port}/`)]);
    return result;
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

for (const name of ["gcc", "clang"]) {
  test(`${name} gives the bits of wasm`, () => {
    const compiler = name === "clang" ? execFileSync("./build.sh", ["which-clang"], { encoding: "utf8" }).trim() : name;
    const folder = `build/native-${name}`;
    execFileSync("cmake", ["-S", "c", "-B", folder, "-DCMAKE_BUILD_TYPE=Release", `-DCMAKE_C_COMPILER=${compiler}`]);
    execFileSync("cmake", ["--build", folder, "--parallel", "2"]);
    expect(replayNatively({ compiler, library: `${folder}/libnestbox.a` })).toEqual(inNode.replay);
  });
}

test("Chromium gives the bits of Node", async ({ page }) => {
  expect(await resultOf((url) => page.goto(url))).toEqual(inNode);
});

/** Settings under which whatever Firefox asks of the internet by itself ends at the test's server. */
const stayingHome = (port) =>
  Object.entries({
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.dns.disabled": true,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
  })
    .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`)
    .join("");

// Playwright drives only its own build of Firefox, so this one is simply started on the page.
test("Firefox gives the bits of Node", async () => {
  const profile = mkdtempSync(join(tmpdir(), "nestbox-firefox-"));
  let firefox: ChildProcess | undefined;
  try {
    const result = await resultOf((url) => {
      const args = ["--headless", "--no-remote", "--profile", profile, url];
      writeFileSync(join(profile, "user.js"), stayingHome(Number(new URL(url).port)));
      const env = { ...process.env, HOME: profile };
      firefox = spawn(process.env.FIREFOX ?? "firefox-esr", args, { stdio: "ignore", env });
      return once(firefox, "spawn");
    });
    expect(result).toEqual(inNode);
  } finally {
    if (firefox?.kill()) await once(firefox, "exit");
    rmSync(profile, { recursive: true, maxRetries: 5 });
  }
});
