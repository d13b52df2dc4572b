import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "@playwright/test";
import { createServer } from "vite";
import { serveSite } from "../../tools/serve.mjs";
import { createApp, samplesOf } from "../web/installing.js";

const [drop] = samplesOf("docs/package.md", "json");
const [fallingBox, scriptTag] = samplesOf("docs/package.md", "html");
const DROP = `import { loadScene } from "nestbox";
loadScene(${drop}).then((sim) => {
  while (sim.steps < 60) sim.step();
  document.title = 10 - sim.body("ball").position.y;
});`;
const pageWith = (script) =>
  `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;

let app: ReturnType<typeof createApp>;
let site: Awaited<ReturnType<typeof serveSite>>;
test.beforeAll(async () => {
  app = createApp();
  app.install();
  app.borrow("three");
  app.write("src/index.js", DROP);
  app.write("drop.json", drop);
  site = await serveSite(app.folder, "/a/b/");
});
test.afterAll(() => {
  site.close();
  rmSync(app.folder, { recursive: true });
});

const tool = (name, ...args) => app.run(resolve("node_modules/.bin", name), args);

async function open(page, url) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  // With no request for the wasm, a host can get neither its type nor its address wrong.
  page.on("request", (request) => request.url().endsWith(".wasm") && faults.push(request.url()));
  await page.goto(url);
  return faults;
}

async function expectDrop(page, url) {
  const faults = await open(page, url);
  await expect(page).toHaveTitle(/^\d/);
  expect(Math.abs(Number(await page.title()) - 4.9)).toBeLessThan(0.1);
  expect(faults).toEqual([]);
}

/** The middle of the box on the canvas, in pixels from the top, or 0 if none is drawn. It is all that is not black. */
const boxHeight = (page) =>
  page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const canvas = document.querySelector("canvas");
    if (!canvas) return 0;
    const copy = new OffscreenCanvas(1, canvas.height).getContext("2d");
    copy.drawImage(canvas, -canvas.width / 2, 0);
    const { data } = copy.getImageData(0, 0, 1, canvas.height);
    const rows = Array.from({ length: canvas.height }, (_, y) => y).filter((y) => data[4 * y + 2] > 20);
    return rows.length > 0 ? rows[rows.length >> 1] : 0;
  });

test("an app built by webpack with no settings drops a ball", async ({ page }) => {
  expect(tool("webpack", "--mode=production", "--output-path=by-webpack")).not.toMatch(/ERROR|Critical|not found/);
  app.write("by-webpack/index.html", pageWith("main.js"));
  await expectDrop(page, `${site.url}by-webpack/index.html`);
});

test("an app built by esbuild with no settings drops a ball", async ({ page }) => {
  tool("esbuild", "src/index.js", "--bundle", "--outdir=by-esbuild", "--log-level=warning");
  app.write("by-esbuild/index.html", pageWith("index.js"));
  await expectDrop(page, `${site.url}by-esbuild/index.html`);
});

test("an app built by Vite with no settings drops a ball", async ({ page }) => {
  app.write("index.html", pageWith("/src/index.js"));
  expect(tool("vite", "build", "--base=./", "--outDir=by-vite")).not.toMatch(/externalized|warning/i);
  await expectDrop(page, `${site.url}by-vite/index.html`);
});

test("the manual's script tag drops a ball with no bundler", async ({ page }) => {
  app.write("plain.html", scriptTag);
  await open(page, `${site.url}plain.html`);
  await expect(page.locator("body")).toHaveText(/^5\.1 m$/);
});

test("under Vite's dev server the ball drops, and the manual's 15 lines show a box that falls", async ({ page }) => {
  expect(fallingBox.trim().split("\n").length).toBeLessThanOrEqual(15);
  app.write("index.html", fallingBox);
  app.write("drop.html", pageWith("/src/index.js"));
  for (const built of ["by-webpack", "by-esbuild", "by-vite", "plain.html"])
    rmSync(join(app.folder, built), { recursive: true, force: true });
  const server = await createServer({ root: app.folder, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
  try {
    const [url] = (await server.listen()).resolvedUrls.local;
    await expectDrop(page, `${url}drop.html`);
    // The box is soon out of sight, so the page gets a clock that the test moves.
    await page.addInitScript(() => {
      const request = requestAnimationFrame;
      window.testClock = { now: 0 };
      window.requestAnimationFrame = (work) => request(() => work(window.testClock.now));
      performance.now = () => window.testClock.now;
    });
    const faults = await open(page, url);
    await expect.poll(() => boxHeight(page)).toBeGreaterThan(0);
    const start = await boxHeight(page);
    for (let tenth = 1; tenth <= 6; tenth++) {
      await page.evaluate((now) => Object.assign(window.testClock, { now }), 100 * tenth);
      await boxHeight(page);
    }
    expect(await boxHeight(page)).toBeGreaterThan(start + 20);
    expect(faults).toEqual([]);
  } finally {
    await server.close();
  }
});
