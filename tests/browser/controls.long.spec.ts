import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { loadScene } from "../../dist/index.js";
import { expect, FLOOR, sceneOf, test } from "./playground.js";

test("the switches for warm starting and sub-steps give the runs that the library gives", async ({ app, page }) => {
  const bodies = [1, 20].map((mass, i) => ({ name: `${mass} kg`, mass, position: [0.1 * i, 0.5 + i, 0] }));
  const children = [FLOOR, ...bodies.map(({ name }) => ({ type: "box", size: [1, 1, 1], body: name }))];
  const hashes = new Set();
  const expectRunOf = async (world) => {
    const sim = await loadScene(sceneOf({ bodies, children, world }));
    while (sim.steps < 8) sim.step();
    await app.steps(8);
    expect(Number.parseInt(await app.hash(), 16)).toBe(sim.world.hash);
    hashes.add(sim.world.hash);
    await app.button("Reset").click();
  };
  await app.open(sceneOf({ bodies, children }));
  await app.tab("Inside dCollide");
  const panel = page.getByRole("tabpanel");
  await expectRunOf({});
  await panel.getByRole("checkbox", { name: "Warm starting" }).uncheck();
  await expectRunOf({ warmStart: false });
  await panel.getByRole("combobox", { name: "Sub-steps" }).selectOption("1");
  await expectRunOf({ warmStart: false, substeps: 1 });
  expect(hashes.size).toBe(3);
});

test("a parameter's slider reaches the script at once, and a link replays it", async ({ app, page, stranger }) => {
  await app.open(
    sceneOf({
      bodies: [{ name: "puck", mass: 2, gravity: false, sleep: false }],
      children: [{ name: "puck", type: "sphere", radius: 0.5, body: "puck" }],
      parameters: [{ name: "push", value: 6, min: -20, max: 20, step: 1 }],
      script: 'function step() { sim.body("puck").addForce([params.push, 0, 0]); }',
    }),
  );
  await app.steps(10);
  await page.getByRole("slider", { name: /push/ }).fill("-18");
  await app.steps(5);
  const speed = (6 * 10 - 18 * 5) / 60 / 2;
  expect((await app.running("puck", "Velocity"))[0]).toBeCloseTo(speed, 4);

  await app.button("Share").click();
  await expect(app.input("Link")).not.toHaveValue("");
  await stranger.page.goto(await app.input("Link").inputValue());
  await expect(stranger.page.getByText("This is step 15, bit for bit")).toBeVisible();
  await expect(stranger.page.getByRole("slider", { name: /push/ })).toHaveValue("-18");
  expect((await stranger.app.running("puck", "Velocity"))[0]).toBeCloseTo(speed, 4);
  await app.button("Close").click();
  await app.button("Undo").click();
  await expect(page.getByRole("slider", { name: /push/ })).toHaveValue("6");
});

test("a link that would expand to 500 MB is refused within a second, and one from an older engine says so", async ({
  app,
  page,
}) => {
  const fragmentOf = (content) => {
    const data = deflateSync(content)
      .toString("base64")
      .replaceAll("=", "")
      .replace(/[Z+/]/g, (sign) => `Z${"abc"["Z+/".indexOf(sign)]}`);
    return `#scene1-${data.length}-${data}`;
  };
  await app.withoutGraphics();
  await app.open(sceneOf({}));
  await app.settle();
  // The time that the page's thread has had, which other work on the machine does not add to.
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const used = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  const visit = (fragment) => page.evaluate((hash) => location.assign(hash), fragment);
  const bomb = fragmentOf(Buffer.alloc(500e6, " "));
  const before = await used();
  await visit(bomb);
  await expect(page.getByText("too big for a link")).toBeVisible();
  expect((await used()) - before).toBeLessThan(1);
  await visit(fragmentOf(JSON.stringify({ scene: sceneOf({}), replay: { step: 3, log: [], engine: 0, hash: 1 } })));
  await expect(page.getByText("The newer engine here")).toBeVisible();
});

test("the share dialog and the list of kept scenes have no grave faults of accessibility", async ({ app, page }) => {
  const expectAccessible = async () => {
    const { violations } = await new AxeBuilder({ page }).include("dialog").analyze();
    expect(violations.filter(({ impact }) => /serious|critical/.test(impact)).map(({ id }) => id)).toEqual([]);
  };
  await app.open(sceneOf({}));
  await app.type(app.input("Title"), "Mine");
  await app.button("Share").click();
  for (const name of ["Link", "Embed", "Export"]) {
    await app.button(name).click();
    await page.mouse.move(0, 0);
    await expectAccessible();
  }
  await app.button("Close").click();
  await app.button("Gallery").click();
  await expectAccessible();
});

test("a site that was built with the manual's setting makes links to that address", async ({
  app,
  page,
  site,
}, info) => {
  test.slow();
  const [setting, address] = /^NESTBOX_SITE=(\S+)/m.exec(readFileSync("docs/sharing.md", "utf8"));
  const built = info.outputPath("site");
  execSync(`${setting} npx vite build --logLevel error --outDir "${built}"`);
  await page.route(`${site.url}**`, (route) =>
    route.fulfill({ path: join(built, route.request().url().slice(site.url.length).split("?")[0] || "index.html") }),
  );
  await app.withoutGraphics();
  await app.visit("?scene=cradle");
  await app.button("Share").click();
  await expect(app.input("Link")).toHaveValue(`${address}?scene=cradle`);
  await expect(page.getByRole("note")).toBeHidden();
});
