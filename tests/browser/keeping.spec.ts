import { readFileSync } from "node:fs";
import { drive, expect, test } from "./playground.js";

const FROZEN = readFileSync("tests/fixtures/autosave/version-1.txt", "utf8").trim();
const LINK = new URL(readFileSync("tests/fixtures/links/scene.txt", "utf8")).hash;

const heading = (page) => page.getByRole("heading", { level: 1 });
const stored = (page, key) => page.evaluate((name) => localStorage.getItem(`nestbox.${name}`), key);
const isStored = (page, text) => page.waitForFunction((wanted) => JSON.stringify(localStorage).includes(wanted), text);
const shelf = (page) => page.getByRole("region", { name: "Your scenes in this browser" }).locator("strong");

/** Fills the site's storage before its first visit. */
async function prepare(page, site, entries) {
  await drive(page, site).withoutGraphics();
  await page.route("**/blank", (route) => route.fulfill({ body: "", contentType: "text/html" }));
  await page.goto(`${site.url}blank`);
  await page.evaluate((given) => Object.assign(localStorage, given), entries);
}

test("an autosave of version 1 opens, and neither a link nor edits to its scene replace it", async ({
  app,
  page,
  site,
}) => {
  await prepare(page, site, { "nestbox.autosave": FROZEN });
  await app.visit();
  await expect(heading(page)).toHaveText("宿題 1");
  expect(await app.saved()).toEqual(JSON.parse(FROZEN).scene);

  await page.goto(site.url + LINK);
  await expect(heading(page)).toHaveText("ボールと箱");
  await app.input("Title").fill("Changed, and not yet entered");
  await page.reload();
  await expect(heading(page)).toHaveText("Changed, and not yet entered");
  expect(await stored(page, "autosave")).toBe(FROZEN);
  await app.button("Gallery").click();
  await expect(shelf(page)).toHaveText(["Changed, and not yet entered", "宿題 1"]);
});

test("text that does not parse yet survives a reload, and so does a crash of the worker", async ({
  app,
  page,
  site,
}) => {
  await prepare(page, site, { "nestbox.autosave": FROZEN });
  await app.visit();
  await app.type(app.input("Title"), "Before the crash");
  await app.settle();
  await page.workers()[0].evaluate(() => reportError(new Error("on purpose")));
  await expect(page.getByText(/on purpose.*Your scene is intact/)).toBeVisible();
  await app.steps(3);
  expect([await app.step(), (await app.saved()).title]).toEqual([3, "Before the crash"]);

  await app.tab("Script");
  await app.write("The scene's script", "function step( {");
  await app.tab("JSON");
  await app.write("The scene as JSON", '{ "version": 1, "title": "Half');
  await page.reload();
  await expect(app.input("The scene as JSON")).toHaveText('{ "version": 1, "title": "Half');
  expect(await app.saved()).toMatchObject({ title: "Before the crash", script: ["function step( {"] });
});

test("two tabs that change one scene each keep their own", async ({ app, page, site }) => {
  await prepare(page, site, { "nestbox.autosave": FROZEN });
  const second = await page.context().newPage();
  const other = drive(second, site);
  await Promise.all([app.visit(), other.visit()]);
  await app.type(app.input("Title"), "First tab");
  await isStored(second, "First tab");
  await other.type(other.input("Title"), "Second tab");
  await expect(second.getByText("also changed in another tab")).toBeVisible();
  await page.reload();
  await expect(heading(page)).toHaveText("First tab");
  await app.button("Gallery").click();
  await expect(shelf(page)).toHaveText(["Second tab", "First tab"]);
});

test("a newer autosave is left alone, and full storage is owned up to until there is room", async ({
  app,
  page,
  site,
}) => {
  const newer = JSON.stringify({ version: 2, scenes: "x".repeat(20_000) });
  await prepare(page, site, { "nestbox.autosave": newer });
  await page.evaluate(() => {
    for (let size = 2 ** 23, i = 0; size > 1; i++) {
      try {
        localStorage.setItem(`${i}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await app.visit();
  await expect(page.getByText(/left as it is.*saved by a newer Nestbox/s)).toBeVisible();
  await app.type(app.input("Title"), "No room");
  const warning = page.getByText("This browser is not keeping your changes");
  await expect(warning).toBeVisible();
  expect(await stored(page, "autosave")).toBe(newer);

  await app.button("Gallery").click();
  expect(await app.download("Download A scene that cannot be opened")).toBe(newer);
  await app.button("Delete A scene that cannot be opened").click();
  await app.button("Delete for good").click();
  await expect(shelf(page)).toHaveText(["No room"]);
  await expect(warning).toBeHidden();
});
