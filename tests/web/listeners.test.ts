import { describe, expect, test } from "vitest";
import { DT, load, run } from "./helpers.js";

/** A plank that lands on three tiles in the same step. */
const onTiles = () =>
  load({
    bodies: [{ name: "plank", position: [0, 0.3, 0] }],
    children: [
      ...[-1, 0, 1].map((x) => ({ name: `tile ${x}`, type: "box", size: [0.9, 1, 1], position: [x, -0.5, 0] })),
      { name: "plank", type: "box", size: [3, 0.2, 0.5], body: "plank" },
    ],
  });

function count(sim) {
  const counts = { contactBegin: 0, contactEnd: 0 };
  for (const event of Object.keys(counts)) sim.on(event, () => counts[event]++);
  return counts;
}

function lift(sim) {
  sim.body("plank").position = [0, 5, 0];
  return sim;
}

describe("when a listener throws", () => {
  test.each(["contactBegin", "contactEnd"])(
    "in %s, every event is delivered, and then the step throws",
    async (event) => {
      const sim = await onTiles();
      const errors = [];
      sim.on(event, () => {
        errors.push(new Error("boom"));
        throw errors.at(-1);
      });
      const counts = count(sim);
      const caught = [];
      for (let step = 0; step < 60; step++) {
        try {
          (step === 40 ? lift(sim) : sim).step();
        } catch (error) {
          caught.push(error);
        }
      }
      expect([counts, errors.length, caught.length, sim.steps]).toEqual([{ contactBegin: 3, contactEnd: 3 }, 3, 1, 60]);
      expect(caught[0]).toBe(errors[0]);
    },
  );

  test("in beforeStep, the other listeners are called, and the step is not taken", async () => {
    const sim = await onTiles();
    let calls = 0;
    sim.on("beforeStep", () => sim.body("nobody"));
    sim.on("beforeStep", () => calls++);
    expect(() => sim.advance(DT)).toThrow("nobody");
    expect([calls, sim.steps]).toEqual([1, 0]);
  });
});

describe("a listener may", () => {
  test.each([
    ["remove the body", (sim) => sim.remove("plank")],
    ["remove the geom", (sim) => sim.removeGeom("plank")],
    ["destroy the geom", (sim) => sim.geom("plank").destroy()],
    ["destroy the body", (sim) => sim.body("plank").body.destroy()],
  ])("%s at its first contact: no other begins, and that one ends", async (_, takeOut) => {
    const sim = await onTiles();
    const counts = count(sim);
    let calls = 0;
    for (let listener = 0; listener < 2; listener++) {
      sim.on("contactBegin", () => {
        calls++;
        takeOut(sim);
      });
    }
    run(sim, 60);
    expect([counts, calls]).toEqual([{ contactBegin: 1, contactEnd: 1 }, 1]);
  });

  test("remove the body at each of the ends of one step", async () => {
    const sim = await onTiles();
    const counts = count(sim);
    sim.on("contactEnd", () => sim.remove("plank"));
    run(lift(run(sim, 40)), 1);
    expect([counts.contactEnd, sim.bodies]).toEqual([3, []]);
    expect(() => sim.remove("plank")).toThrow("There is no body");
  });

  test.each(["beforeStep", "contactBegin", "contactEnd"])(
    "dispose of the simulation in %s, and is the last",
    async (event) => {
      for (const extra of [1, 4]) {
        const sim = await onTiles();
        let calls = 0;
        sim.on(event, () => sim.dispose());
        for (const other of ["stopped", event]) sim.on(other, () => calls++);
        for (let frame = 0; frame < 60 && !sim.world.destroyed; frame++)
          (sim.steps === 40 ? lift(sim) : sim).advance(extra * DT);
        expect([sim.world.destroyed, calls]).toEqual([true, 0]);
        expect(() => sim.step()).toThrow("disposed");
      }
    },
  );
});

test.each([
  ["geom", (sim) => sim.geom("ball").destroy()],
  ["space", (sim) => sim.space("inner").destroy()],
  ["joint", (sim) => sim.joint("hook").destroy()],
  ["body", (sim) => sim.body("ball").body.destroy()],
])(
  "after its %s was destroyed by hand, a body can be removed, whole or in parts, and added again",
  async (_, destroy) => {
    const parts = {
      bodies: [{ name: "ball" }],
      geoms: [{ name: "ball", type: "sphere", radius: 1, body: "ball" }],
      joints: [{ name: "hook", type: "ball", bodies: ["ball", null], anchor: [0, 1, 0] }],
    };
    for (const inParts of [false, true]) {
      const { geoms, ...rest } = parts;
      const sim = await load({ ...rest, children: [{ name: "inner", type: "simple", children: geoms }] });
      destroy(sim);
      if (inParts) sim.removeGeom("ball");
      if (inParts) sim.removeJoint("hook");
      sim.remove("ball");
      expect(run(sim, 1).world.stats.bodies).toBe(0);
      sim.add(parts);
      expect(run(sim, 1).world.stats.joints).toBe(1);
    }
  },
);
