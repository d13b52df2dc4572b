import { expect, FLOOR, sceneOf, test } from "./playground.js";

const cube = (name) => ({ name, type: "box", size: [1, 1, 1], body: name });
const tonneOnAKilogram = sceneOf({
  world: { sleep: false },
  bodies: [
    { name: "light", position: [0, 0.5, 0], mass: 1 },
    { name: "heavy", position: [0, 1.5, 0], mass: 1000 },
    { name: "apart", position: [3, 0.5, 0], mass: 1 },
  ],
  children: [FLOOR, cube("light"), cube("heavy"), cube("apart")],
});

test("the islands are listed with their error, and the page says when the cap on work is reached", async ({
  app,
  page,
}) => {
  await app.open(tonneOnAKilogram);
  await app.tab("Islands");
  await app.steps(10);
  const rows = page.getByRole("listbox", { name: "Islands, worst first" }).getByRole("option");
  const notice = page.getByText("The cap on work was reached");
  await expect(rows).toHaveCount(2);
  await expect(rows.filter({ hasText: "Bodies 2" })).toContainText("direct");
  await expect(notice).toBeHidden();

  await app.list("Max work").selectOption("0");
  await app.steps(30);
  await expect(rows.first()).toContainText("Bodies 2");
  await expect(rows.first()).toContainText("capped");
  await expect(rows.first()).toContainText("iterative");
  await expect(notice).toBeVisible();
  expect((await app.saved()).world.maxWork).toBe(0);

  await rows.last().click();
  await expect(page.getByRole("treeitem", { selected: true })).toHaveText("apart");
});
