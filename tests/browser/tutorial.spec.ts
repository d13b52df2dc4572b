import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { HOSTILE } from "../web/hostile.js";

test.use({ reducedMotion: "reduce", offline: true, viewport: { width: 800, height: 500 } });

test("a built C program runs offline, takes its keys and shows its contacts", async ({ page }, info) => {
  test.slow(); // On a new machine, Emscripten first builds its own libraries.
  const file = info.outputPath("buggy.html");
  execFileSync(process.execPath, ["dist/cli.js", "build", "examples/buggy.c", "--out", file, "--title", HOSTILE[0]]);
  await page.goto(pathToFileURL(file).href);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const output = page.getByRole("log");
  await expect(page.getByRole("heading")).toHaveText(HOSTILE[0]);
  await expect(output).toContainText("Press a and z");
  await expect(page.getByText("frame 0")).toBeVisible();

  await page.keyboard.type("zzzzzz");
  await expect(output).toContainText("Speed -1.0 m/s");
  await button("Step").click();
  await expect(page.getByText("frame 1", { exact: true })).toBeVisible();
  await button("Play").click();
  const frames = async () => Number((await page.getByText(/^frame/).textContent()).slice(6));
  await expect.poll(frames, { timeout: 60_000 }).toBeGreaterThan(60);
  await page.keyboard.press("Control+p");
  // Four wheels stand on lines, with a contact at each end, and three crates and the ramp on four corners.
  await expect(page.getByText("Contacts")).toHaveText(`Contacts${4 * 2 + 4 * 4}`);

  await button("Stop").click();
  await expect(page.getByRole("status")).toHaveText("The program has ended.");
  // Four motors of 3 N·m on wheels of 0.2 m bring 14 kg, and the wheels' turning as 2 kg more, to 1 m/s backwards.
  const lost = 1 / (2 * ((4 * 3) / 0.2 / 16));
  const driven = Number(/has driven (\S+) m/.exec(await output.textContent())[1]);
  expect(Math.abs(driven + (await frames()) / 60 - lost)).toBeLessThan(0.1);
  await button("Restart").click();
  await expect(output).toHaveText(/^Press a and z[^\n]*\n$/);
});
