import { describe, expect, test } from "vitest";
import { DT, distance, FLOOR, G, galleryText, load, run, turn } from "./helpers.js";

const ball = (name, extra = {}) => ({ name, type: "sphere", radius: 0.5, body: name, ...extra });
const drifting = () =>
  load({ world: { gravity: [0, 0, 0] }, bodies: [{ name: "a", velocity: [3, 0, 0], angularVelocity: [0, 2, 0] }] });

function record(sim) {
  const log = [];
  for (const event of ["contactBegin", "contactEnd"]) {
    sim.on(event, (touch) => log.push({ event, step: sim.steps, names: touch.geoms.map((g) => g.name), ...touch }));
  }
  return log;
}

describe("advance", () => {
  test.each([30, 60, 75, 144])("takes 600 steps in 10 s at %i Hz, with the bits of plain steps", async (rate) => {
    const [paced, plain] = [await load(galleryText("shapes")), await load(galleryText("shapes"))];
    for (let frame = 0; frame < 10 * rate; frame++) paced.advance(1 / rate);
    expect(Math.abs(paced.steps - 600)).toBeLessThanOrEqual(1);
    expect(paced.world.hash).toBe(run(plain, paced.steps).world.hash);
  });

  test("draws uniform motion at a uniform speed, one step behind", async () => {
    const sim = await drifting();
    for (let frame = 1; frame <= 100; frame++) {
      sim.advance(1 / 144);
      if (sim.steps === 0) continue;
      const time = frame / 144 - DT;
      const { position, quaternion } = sim.body("a").interpolated;
      expect(position.x).toBeCloseTo(3 * time, 4);
      expect(quaternion.y).toBeCloseTo(Math.sin(time), 4);
    }
  });

  test("draws a body that was just placed or made where it is", async () => {
    const sim = await drifting();
    sim.advance(1.5 * DT);
    sim.body("a").position = [0, 9, 0];
    sim.add({ bodies: [{ name: "b", position: [7, 0, 0] }] });
    expect(sim.body("a").interpolated.position).toEqual({ x: 0, y: 9, z: 0 });
    expect(sim.body("b").interpolated.position).toEqual({ x: 7, y: 0, z: 0 });
  });

  test("gives up a long absence, and refuses what is no time", async () => {
    const sim = await drifting();
    expect(sim.advance(120)).toBe(6);
    expect(sim.advance(2, 5)).toBe(120);
    expect(() => sim.advance(Number.NaN)).toThrow(/elapsed is NaN/);
    expect(() => sim.advance(-1)).toThrow(/elapsed is -1/);
  });

  test("a force added before each step gives F t / m at any frame rate", async () => {
    const sim = await load({ world: { gravity: [0, 0, 0] }, bodies: [{ name: "a", mass: 2 }] });
    const stop = sim.on("beforeStep", () => sim.body("a").addForce([6, 0, 0]));
    for (let frame = 0; frame < 20; frame++) sim.advance(1 / 20);
    stop();
    expect(run(sim, 10).body("a").velocity.x).toBeCloseTo(3, 4);
  });
});

describe("impulses and setters", () => {
  test("an impulse at the end of a turned box gives J / m and r × J / I", async () => {
    const sim = await load({
      bodies: [{ name: "a", mass: 3, quaternion: turn([0, 1, 0], Math.PI / 2) }],
      children: [{ type: "box", size: [4, 1, 2], body: "a" }],
    });
    // The long side now lies along Z. About X the inertia is m (4² + 1²) / 12, and about Y m (4² + 2²) / 12.
    sim.body("a").addImpulse([0, 6, 0], [0, 0, 2]);
    sim.body("a").addAngularImpulse([0, 10, 0]);
    expect(distance(sim.body("a").velocity, [0, 2, 0])).toBeLessThan(1e-6);
    expect(distance(sim.body("a").angularVelocity, [-12 / 4.25, 2, 0])).toBeLessThan(1e-5);
  });

  test("an impulse wakes a sleeper, and one that would overflow is refused", async () => {
    const sim = await load({
      bodies: [{ name: "a", position: [0, 0.5, 0], mass: 1e-3 }],
      children: [FLOOR, ball("a")],
    });
    expect(run(sim, 120).body("a").asleep).toBe(true);
    expect(() => sim.body("a").addImpulse([3e38, 0, 0])).toThrow(/too large/);
    sim.body("a").addImpulse([0, 5e-3, 0]);
    expect(run(sim, 30).body("a").position.y).toBeCloseTo(0.5 + 2.5 - G / 8, 1);
  });

  test("a mass that was set outlasts a change of geoms", async () => {
    const sim = await load({ bodies: [{ name: "a" }], children: [ball("a")] });
    sim.body("a").mass = 5;
    sim.add({ geoms: [ball("a", { name: "second", position: [2, 0, 0] })] });
    expect([sim.body("a").mass, sim.body("a").centerOfMass.x]).toEqual([5, 1]);
    sim.removeGeom("second");
    expect(sim.body("a").body.inertia[0]).toBeCloseTo(0.4 * 5 * 0.25, 5);
    sim.body("a").kinematic = true;
    expect(run(sim, 10).body("a").position.y).toBe(0);
  });

  test("a body drops when its joint or its floor is removed", async () => {
    const sim = await load({
      bodies: [
        { name: "a", position: [0, 0.5, 0] },
        { name: "b", position: [5, 3, 0] },
      ],
      children: [FLOOR, ball("a")],
      joints: [{ name: "hook", type: "ball", bodies: ["b", null], anchor: [5, 4, 0] }],
    });
    run(sim, 120).removeGeom("floor");
    sim.removeJoint("hook");
    run(sim, 30);
    expect(sim.body("a").position.y).toBeCloseTo(0.5 - G / 8, 1);
    expect(sim.body("b").position.y).toBeCloseTo(3 - G / 8, 1);
  });
});

describe("events", () => {
  const drop = { bodies: [{ name: "a", position: [0, 2.5, 0], mass: 2 }], children: [FLOOR, ball("a")] };
  const fall = Math.sqrt(4 / G);

  test("a ball that lands and sleeps begins one contact, which ends when it is lifted", async () => {
    const sim = await load(drop);
    const log = record(sim);
    expect(run(sim, 300).body("a").asleep).toBe(true);
    expect(log.map(({ event }) => event)).toEqual(["contactBegin"]);
    const [landing] = log;
    expect(Math.abs(landing.step - fall / DT)).toBeLessThan(1.5);
    expect(landing.normal.y).toBeCloseTo(landing.names[0] === "a" ? 1 : -1, 5);
    expect(landing.bodies.includes(sim.body("a"))).toBe(true);
    sim.body("a").position = [0, 3, 0];
    sim.step();
    expect([log[1].event, log[1].step]).toEqual(["contactEnd", 301]);
  });

  test("a perfect bounce reports the impulse 2 m v", async () => {
    const sim = await load({ ...drop, surface: { bounce: 1 } });
    const log = record(sim);
    run(sim, 60);
    expect(log.map(({ event }) => event)).toEqual(["contactBegin", "contactEnd"]);
    expect(log[0].impulse / (2 * 2 * G * fall)).toBeCloseTo(1, 1);
  });

  test("a sensor reports entering and leaving, and slows nothing", async () => {
    const sim = await load({
      world: { gravity: [0, 0, 0] },
      bodies: [{ name: "a", velocity: [6, 0, 0] }],
      children: [ball("a"), { name: "gate", type: "box", size: [1, 4, 4], position: [3.05, 0, 0], sensor: true }],
    });
    const log = record(sim);
    run(sim, 60);
    // It overlaps from x = 2.05 to 4.05, at 0.1 m a step. It enters during step 21, which the sweep sees, and step 42
    // is the first that it spends wholly outside.
    expect(log.map(({ event, step, names, sensor }) => [event, step, names, sensor])).toEqual([
      ["contactBegin", 21, ["gate", "a"], true],
      ["contactEnd", 42, ["gate", "a"], true],
    ]);
    expect(sim.body("a").velocity.x).toBe(6);
  });

  test("a listener may remove a body, whose contact then ends though its ids are used again", async () => {
    const sim = await load(drop);
    const log = record(sim);
    const stop = sim.on("contactBegin", () => {
      stop();
      sim.remove("a");
      sim.add({ bodies: [{ name: "b", position: [0, 0.5, 0] }], geoms: [ball("b")] });
    });
    run(sim, 60);
    expect(log.map(({ event, names }) => `${event} ${names.toSorted()}`)).toEqual([
      "contactBegin a,floor",
      "contactEnd a,floor",
      "contactBegin b,floor",
    ]);
  });

  test("contacts of a script's near callback are reported, and a restore repeats them", async () => {
    const script = "function near(a, b) { for (const c of a.collide(b)) contacts.addContact(c); }";
    const sim = await load({ ...drop, script }, { scripts: true });
    const log = record(sim);
    const start = sim.save();
    run(sim, 45).restore(start);
    run(sim, 45);
    expect(log.map(({ event }) => event)).toEqual(["contactBegin", "contactBegin"]);
    expect(log[1].step).toBe(log[0].step);
  });

  test("a body that overflows is reported by name", async () => {
    const sim = await load({ bodies: [{ name: "rocket", mass: 1e-6 }, { name: "bystander" }] });
    const stopped = [];
    sim.on("stopped", (body) => stopped.push(body.name));
    sim.body("rocket").addForce([3e38, 0, 0]);
    expect(run(sim, 60).body("bystander").velocity.y).toBeCloseTo(-G, 3);
    expect(stopped).toEqual(["rocket"]);
  });

  test("a misspelt event and a step inside a step are refused", async () => {
    const sim = await load(drop);
    expect(() => sim.on("contactbegin", () => {})).toThrow(/"contactBegin"/);
    const stop = sim.on("beforeStep", () => sim.step());
    expect(() => sim.step()).toThrow(/Cannot step from a listener/);
    stop();
    expect(run(sim, 1).steps).toBe(1);
  });
});

describe("ray casts", () => {
  const range = (type) => ({
    version: 1,
    bodies: [{ name: "me" }, { name: "far", position: [300, 0, 0] }],
    space: {
      type,
      children: [
        ball("me"),
        { name: "fog", type: "box", size: [1, 1, 1], position: [2, 0, 0], sensor: true },
        { name: "off", type: "simple", enabled: false, children: [{ type: "sphere", radius: 1, position: [5, 0, 0] }] },
        { type, children: [{ name: "wall", type: "box", size: [2, 9, 9], position: [40, 0, 0], categoryBits: 2 }] },
        ball("far", { categoryBits: 4 }),
        { name: "ground", type: "plane", offset: -3, categoryBits: 8 },
      ],
    },
  });

  test.each(["tree", "simple", "hash", "quadtree", "sap"])("find the nearest geom in a %s space", async (type) => {
    const sim = await load(range(type));
    const cast = (options) => sim.raycast([0, 0, 0], [7, 0, 0], { ignore: "me", ...options });
    expect([cast().geom.name, cast().body, cast().distance, cast().position.x]).toEqual(["wall", null, 39, 39]);
    expect(distance(cast().normal, [-1, 0, 0])).toBe(0);
    expect(cast({ ignore: undefined }).distance).toBe(0.5);
    expect(cast({ sensors: true }).distance).toBe(1.5);
    expect([cast({ collideBits: 4 }).body.name, cast({ collideBits: 4 }).distance]).toEqual(["far", 299.5]);
    expect(cast({ maxDistance: 38 })).toBeNull();
    expect(sim.raycast([0, 0, 0], [0, -3, 4], { ignore: sim.body("me") }).distance).toBeCloseTo(5, 5);
    expect(sim.raycast([0, 9, 0], [0, 1, 0], { maxDistance: Infinity })).toBeNull();
    expect(() => sim.raycast([0, 0, 0], [0, 0, 0])).toThrow(/direction is \[0, 0, 0\]/);
  });

  test.each(["shapes", "space-kinds", "ragdoll"])("change no bit of the run of %s", async (name) => {
    const [probed, plain] = [await load(galleryText(name)), await load(galleryText(name))];
    for (let step = 0; step < 200; step++) {
      probed.raycast([0, 20, 0], [step / 400, -1, 0]);
      for (const sim of [probed, plain]) {
        if (step % 20 === 0) sim.bodies[0].addImpulse([1, 2, 0]);
        sim.step();
      }
    }
    expect(probed.world.hash).toBe(plain.world.hash);
  });
});
