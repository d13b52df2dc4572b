import type { Body } from "./body.js";
import type { Context } from "./context.js";
import type { Pointer } from "./exports.js";
import type { Geom } from "./geom.js";
import { subtract, toTriple, type Vector3 } from "./math.js";

/** Where the centre and the inertia tensor start in a dMass, in floats. */
const MASS_CENTER = 1;
export const MASS_INERTIA = 5;

/** Writes the mass of a geom in its body's frame. Returns false if it encloses nothing. */
function measure({ c, engine }: Context, part: Pointer, geom: Geom, density: number): boolean {
  const { pointer } = geom;
  const volume = c.nbGeomGetVolume(pointer);
  if (geom.sensor || !(volume > 0)) return false;
  c.nbMassSetGeomTotal(part, density * volume, pointer);
  c.dMassRotate(part, c.dGeomGetOffsetRotation(pointer));
  c.dMassTranslate(part, ...toTriple(geom.offset.position));
  engine.check();
  return true;
}

/** See Body.fitMass. `total`, if given, overrules the density. */
export function fitMass(body: Body, density: number, total?: number): Vector3 {
  const { context, kinematic, geoms } = body;
  const { c, engine } = context;
  const sum = engine.scratch + 256;
  const part = engine.scratch + 384;
  c.dMassSetZero(sum);
  for (const geom of geoms) if (measure(context, part, geom, density)) c.dMassAdd(sum, part);
  if (!(engine.f32[sum >> 2] > 0)) c.dMassSetSphere(sum, density, 0.5);
  if (total !== undefined) c.dMassAdjust(sum, total);
  const center = engine.readVector(sum + 4 * MASS_CENTER);
  c.dMassTranslate(sum, -center.x, -center.y, -center.z);
  engine.f32.fill(0, (sum >> 2) + MASS_CENTER, (sum >> 2) + MASS_INERTIA);
  c.dBodySetMass(body.address, sum);
  engine.check();
  if (kinematic) c.dBodySetKinematic(body.address);

  if (center.x !== 0 || center.y !== 0 || center.z !== 0) {
    for (const geom of geoms) geom.setOffset({ position: subtract(toTriple(geom.offset.position), toTriple(center)) });
    body.position = body.toWorld(center);
  }
  return center;
}
