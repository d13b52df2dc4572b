import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { writeProgram } from "../../web/share/program/program.js";
import {
  CUBE_CORNERS,
  CUBE_MESH,
  DT,
  distance,
  FLOOR,
  G,
  galleryText,
  JOINTS,
  load,
  run,
  turn,
  xyz,
} from "./helpers.js";
import { HOSTILE, hostileScene } from "./hostile.js";

const exec = (command, args) => promisify(execFile)(command, args, { maxBuffer: 2 ** 26 });
const folder = mkdtempSync(join(tmpdir(), "nestbox-program-"));
afterAll(() => rmSync(folder, { recursive: true }));

const LIBRARIES = {
  Nestbox: ["-Ic/include", "build/native/libnestbox.a", "-lm", "-lpthread"],
  ODE: ["-lode", "-lm"],
};
let programs = 0;

/** Exports a scene and builds it against each library. Returns, for each, a function that runs it. */
async function build(parts, compiler = ["cc", "-std=c11"]) {
  const file = join(folder, `${programs++}.c`);
  writeFileSync(file, writeProgram(await load(parts)).source);
  return Promise.all(
    Object.entries(LIBRARIES).map(async ([library, flags]) => {
      const program = `${file}.${library}`;
      await exec(compiler[0], [...compiler.slice(1), "-Wall", "-Wextra", "-Werror", file, ...flags, "-o", program]);
      return { library, after: async (steps) => JSON.parse((await exec(program, [`${steps}`])).stdout).bodies };
    }),
  );
}

function expectPoses(bodies, sim, tolerance, label) {
  expect(Object.keys(bodies).sort()).toEqual(sim.bodies.map(({ name }) => name).sort());
  for (const { name, position, quaternion: q } of sim.bodies) {
    expect(distance(bodies[name].position, xyz(position)), `${label}, ${name}`).toBeLessThan(tolerance);
    const turned = Math.hypot(...[q.x, q.y, q.z, q.w].map((part, i) => part - bodies[name].quaternion[i]));
    expect(turned, `${label}, turn of ${name}`).toBeLessThan(tolerance);
  }
}

test.each(readdirSync("scenes").flatMap((file) => /(.*)\.json$/.exec(file)?.[1] ?? []))(
  "%s builds against both libraries, starts as the scene does, and then moves no faster than it could",
  async (name) => {
    const sim = await load(galleryText(name));
    const time = 20 * sim.timestep;
    const fastest = Math.max(0, ...sim.bodies.map(({ velocity }) => distance(velocity)));
    for (const { library, after } of await build(galleryText(name))) {
      expectPoses(await after(0), sim, 1e-5, library);
      const later = await after(20);
      const farthest = Math.max(0, ...sim.bodies.map(({ name, position }) => distance(later[name].position, position)));
      expect(farthest, library).toBeLessThanOrEqual(1.01 * (fastest + G * time) * time);
    }
  },
);

test("every kind of joint, with motors, stops and off-centre mass, moves as in the scene", async () => {
  const motor = { velocity: 0.5, maxForce: 2 };
  const extras = {
    hinge: { motor, limit: { min: -0.05, max: 0.05 } },
    slider: { motor },
    universal: { motor2: motor },
    hinge2: { motor2: motor, suspension: { erp: 0.3, cfm: 0.01 }, anchor2: [1, 0.05, 0] },
    amotor: { motor3: motor },
    lmotor: { motor2: motor },
    plane2d: { motor, bodies: ["plane2d a", null] },
    ball: { erp: 0.5, cfm: 0.01 },
    dball: { distance: 1.9 },
    fixed: { enabled: false },
    // ODE lets this one drift off its rail, so it is only built.
    pu: { enabled: false },
  };
  const types = Object.keys(JOINTS);
  const scene = {
    world: { solver: "exact", sleep: false },
    bodies: types.flatMap((type) => [
      { name: `${type} a`, mass: 2, angularVelocity: [0, 0, 0.3], linearDamping: 0.01 },
      {
        name: `${type} b`,
        position: [2, 0, 0],
        quaternion: turn([0, 1, 0], 0.4),
        velocity: [0, 0.2, 0],
        gravity: false,
      },
    ]),
    children: types.map((type) => ({
      type: "box",
      size: [0.3, 0.4, 0.5],
      position: [0, 0.1, 0],
      body: `${type} a`,
      collideBits: 0,
    })),
    joints: types.map((type) => ({ type, bodies: [`${type} a`, `${type} b`], ...JOINTS[type], ...extras[type] })),
  };
  const sim = run(await load(scene), 20);
  for (const { library, after } of await build(scene, ["c++"])) expectPoses(await after(20), sim, 2e-3, library);
});

test("shapes, surfaces, filters and repeats do what physics says", async () => {
  const box = { type: "box", size: [1, 1, 1] };
  const ball = { type: "sphere", radius: 0.5 };
  const on = (name, position, geom, body = {}) => [
    { name, position, ...body },
    { ...geom, body: name },
  ];
  const things = [
    on("slides", [0, 0.5, 0], { ...box, surface: { mu: 0.15 } }, { velocity: [3, 0, 0] }),
    on("hull", [-4, -2.4, 3], { type: "convex", points: CUBE_CORNERS.map(([x, y, z]) => [x, y + 3, z]) }),
    on("on mesh", [-8, 2.6, 0], ball),
    on("on hill", [-14, 1.6, 0], ball),
    on("on belt", [0, 1.5, -12], box, { sleep: false }),
    on("filtered", [8, 0.5, 8], { ...ball, categoryBits: 0, collideBits: 0 }),
    on("sensor", [8, 0.5, 12], { ...ball, sensor: true }),
  ];
  const scene = {
    world: { solver: "exact", cfm: 1e-6 },
    bodies: things.map(([body]) => body),
    children: [
      { type: "plane" },
      { type: "trimesh", ...CUBE_MESH, position: [-8, 1.5, 0] },
      { type: "heightfield", size: [4, 4], samples: [2, 2], heights: [1, 1, 1, 1], position: [-14, 0, 0.7] },
      { ...FLOOR, size: [8, 1, 4], position: [0, 0.5, -12], surface: { fdir1: [1, 0, 0], motion1: 0.5 } },
      { type: "sap", children: things.map(([, geom]) => geom) },
      {
        name: "post",
        type: "repeat",
        static: true,
        count: [2, 1, 1],
        spacing: [2, 0, 0],
        position: [0, 1, 12],
        geoms: [box],
      },
      { name: "cap", type: "repeat", count: [2, 1, 1], spacing: [2, 0, 0], position: [0, 2.1, 12], geoms: [ball, box] },
    ],
    joints: [{ type: "slider", bodies: ["cap.1", null], axis: [0, 1, 0], collide: true }],
  };
  const belted = run(await load(scene), 120).body("on belt").position.x;
  for (const { library, after } of await build(scene)) {
    const bodies = await after(120);
    const near = (name, axis, wanted, tolerance = 0.02) =>
      expect(Math.abs(bodies[name].position[axis] - wanted), `${library}, ${name}`).toBeLessThan(tolerance);
    near("slides", 0, 3 ** 2 / (2 * Math.sqrt(0.15 * 0.6) * G), 3 * DT);
    for (const [name, height] of Object.entries({ hull: -2.5, "on mesh": 2.5, "on hill": 1.5, "cap.1": 2, "cap.2": 2 }))
      near(name, 1, height);
    // Two seconds at 0.5 m/s, less what it slips while friction brings it up to speed.
    near("on belt", 0, Math.sign(belted) * (1 - 0.5 ** 2 / (2 * 0.6 * G)));
    for (const name of ["filtered", "sensor"]) near(name, 1, 0.5 - 2 * G, 1.01 * G * DT);
  }
});

test.each([
  ["once", true],
  ["recursive", true],
  ["skip-interiors", false],
])("under %s, geoms in one inner space push each other: %s", async (strategy, pushes) => {
  const bodies = [-1, 1].map((x, i) => ({ name: `${i}`, position: [x, 0.5, 0], velocity: [-3 * x, 0, 0] }));
  const balls = bodies.map(({ name }) => ({ type: "sphere", radius: 0.5, body: name }));
  const scene = { world: { strategy }, bodies, children: [FLOOR, { type: "quadtree", children: balls }] };
  for (const { after } of await build(scene)) {
    const [first, second] = Object.values(await after(60));
    expect(first.position[0] < second.position[0]).toBe(pushes);
  }
});

test("names and titles stay text, and what is left out is said", async () => {
  const scene = { ...hostileScene(), script: "function step() {}" };
  for (const { after } of await build(scene)) expect(Object.keys(await after(1))).toEqual(HOSTILE);
  const { source, omissions } = writeProgram(await load(scene));
  expect(omissions).toEqual([expect.stringContaining("script"), expect.stringContaining("erp and cfm")]);
  expect(source.split("*/")[0]).toContain("- The script");
});

test("an empty scene is a program too", async () => {
  for (const { after } of await build({})) expect(await after(1)).toEqual({});
});
