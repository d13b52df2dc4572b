import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { saveScene, writeScene } from "../../web/index.js";
import { distance, galleryText, JOINTS, load, newWorld, run } from "./helpers.js";

async function expectSameFuture(sim, steps, tolerance) {
  const copy = await load(writeScene(saveScene(sim.world, sim.root)));
  run(sim, steps);
  run(copy, steps);
  for (const { name, body } of sim.bodies) {
    const twin = copy.body(name).body;
    expect(
      distance(twin.position, body.position) + distance(twin.toWorld([0, 1, 1]), body.toWorld([0, 1, 1])),
      name,
    ).toBeLessThan(tolerance);
  }
  return copy;
}

test.each(["figure-1", "shapes", "car", "ray-sensor", "slope", "ragdoll"])(
  "%s goes on the same after a save",
  async (name) => {
    const sim = run(await load(galleryText(name)), 10);
    const copy = await expectSameFuture(sim, 15, 0.02);
    for (const [geom, { object }] of sim.model.geoms)
      expect([copy.geom(geom).type, copy.geom(geom).parent.name]).toEqual([object.type, object.parent.name]);
  },
);

test.each(Object.keys(JOINTS))("a %s joint goes on the same after a save", async (type) => {
  const driven = ["hinge", "slider", "universal", "hinge2", "piston", "pr", "pu"].includes(type);
  const settings = driven ? { motor: { velocity: 1, maxForce: 50 }, limit: { min: -0.1, max: 0.4 } } : {};
  const sim = await load({
    world: { gravity: [0, 0, 0] },
    bodies: [
      { name: "a", angularVelocity: [0, 0.2, 0.5], inertia: [1, 2, 2.5], inertiaProducts: [0.2, 0, 0] },
      { name: "b", position: [2, 0, 0], mass: 3 },
    ],
    joints: [{ name: "j", type, bodies: ["a", type === "plane2d" ? null : "b"], ...JOINTS[type], ...settings }],
  });
  expect((await expectSameFuture(run(sim, 12), 30, 0.02)).joint("j").type).toBe(type);
});

test("names that repeat, or that look like JSON, are saved as distinct text", async () => {
  const world = await newWorld();
  const space = world.createSpace();
  for (const name of ["twin", "twin", '"],$& 箱']) space.createGeom({ name, type: "sphere", radius: 0.1 });
  expect(saveScene(world, space).space.children.map(({ name, radius }) => [name, radius])).toEqual([
    ["twin", 0.1],
    ["twin1", 0.1],
    ['"],$& 箱', 0.1],
  ]);
});

test("a C program saves its world in one call, and the scene ends where the program does", async () => {
  const folder = mkdtempSync(join(tmpdir(), "nestbox-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [program, file] = [join(folder, "save"), join(folder, "saved.json")];
  execFileSync("cc", [
    "-Ic/include",
    "tests/web/save.c",
    "build/native/libnestbox.a",
    "-lm",
    "-lpthread",
    "-o",
    program,
  ]);
  const ending = JSON.parse(execFileSync(program, [file], { encoding: "utf8" }));
  const sim = run(await load(readFileSync(file, "utf8")), 100);
  expect(sim.scene.world.gravity).toEqual([0, 0, -9.81]);
  expect(distance(sim.bodies[0].position, ending)).toBeLessThan(0.01);
  expect(() => execFileSync(program, [join(folder, "no", "such.json")], { stdio: "pipe" })).toThrow(
    /cannot be opened for writing/,
  );
});
