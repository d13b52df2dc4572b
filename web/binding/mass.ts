import type { Body } from "./body.js";
import type { Context } from "./context.js";
import type { Pointer } from "./exports.js";
import type { Geom } from "./geom.js";
import { IDENTITY, subtract, toTriple, type Vector3, ZERO } from "./math.js";

/** Where the centre and the inertia tensor start in a dMass, in floats. */
const MASS_CENTER = 1;
export const MASS_INERTIA = 5;
const ALONG_Z = 3;

/** Writes the mass of a geom where it stands in the world. Returns false if it encloses nothing. */
function measure({ c, engine }: Context, part: Pointer, geom: Geom, density: number): boolean {
  const { shape, pointer } = geom;
  c.dMassSetZero(part);
  if (shape.type === "trimesh" || shape.type === "convex") {
    (shape.type === "trimesh" ? c.dMassSetTrimesh : c.nbMassSetConvex)(part, density, pointer);
    const solid = engine.f32[part >> 2] > 0 && c.dMassCheck(part) !== 0;
    if (engine.takeRefusal() === undefined && solid) return true;
    // An open mesh has no inside, so the box around it stands in.
    const { min, max } = geom.bounds;
    c.dMassSetBox(part, density, max.x - min.x, max.y - min.y, max.z - min.z);
    c.dMassTranslate(part, (min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2);
  } else {
    if (shape.type === "sphere") c.dMassSetSphere(part, density, shape.radius);
    else if (shape.type === "box") c.dMassSetBox(part, density, ...toTriple(shape.size));
    else if (shape.type === "capsule") c.dMassSetCapsule(part, density, ALONG_Z, shape.radius, shape.length);
    else if (shape.type === "cylinder") c.dMassSetCylinder(part, density, ALONG_Z, shape.radius, shape.length);
    else return false;
    c.dMassRotate(part, c.dGeomGetRotation(pointer));
    c.dMassTranslate(part, ...toTriple(geom.position));
  }
  return engine.takeRefusal() === undefined && engine.f32[part >> 2] > 0;
}

/** See Body.fitMass. `total`, if given, overrules the density. */
export function fitMass(body: Body, density: number, total?: number): Vector3 {
  const { context, position, quaternion, kinematic, geoms } = body;
  const { c, engine } = context;
  const sum = engine.scratch + 256;
  const part = engine.scratch + 384;
  const solids = geoms.filter((geom) => !geom.sensor);

  // At the world's origin, the world coordinates that the engine measures in are the body's own.
  body.set({ position: ZERO, quaternion: IDENTITY });
  let center: Vector3 = { x: 0, y: 0, z: 0 };
  try {
    c.dMassSetZero(sum);
    for (const geom of solids) if (measure(context, part, geom, density)) c.dMassAdd(sum, part);
    if (!(engine.f32[sum >> 2] > 0)) c.dMassSetSphere(sum, density, 0.5);
    if (total !== undefined) c.dMassAdjust(sum, total);
    const found = engine.readVector(sum + 4 * MASS_CENTER);
    c.dMassTranslate(sum, -found.x, -found.y, -found.z);
    engine.f32.fill(0, (sum >> 2) + MASS_CENTER, (sum >> 2) + MASS_INERTIA);
    c.dBodySetMass(body.address, sum);
    engine.check();
    if (kinematic) c.dBodySetKinematic(body.address);
    center = found;
  } finally {
    body.set({ position, quaternion });
  }

  if (center.x !== 0 || center.y !== 0 || center.z !== 0) {
    for (const geom of geoms) geom.setOffset({ position: subtract(toTriple(geom.offset.position), toTriple(center)) });
    body.position = body.toWorld(center);
  }
  return center;
}
