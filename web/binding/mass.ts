import type { Body } from "./body.js";
import type { Context } from "./context.js";
import type { Pointer } from "./exports.js";
import type { Geom } from "./geom.js";
import { type Triple, toTriple } from "./math.js";

/** Where the centre and the inertia tensor start in a dMass, in floats. */
const MASS_CENTER = 1;
export const MASS_INERTIA = 5;

/** Writes the mass of a geom that lies at `position` in its body. Returns false if it encloses nothing. */
function measure({ c, engine }: Context, part: Pointer, geom: Geom, position: Triple, density: number): boolean {
  const { pointer } = geom;
  const volume = c.nbGeomGetVolume(pointer);
  if (geom.sensor || !(volume > 0)) return false;
  c.nbMassSetGeomTotal(part, density * volume, pointer);
  c.dMassRotate(part, c.dGeomGetOffsetRotation(pointer));
  c.dMassTranslate(part, ...position);
  engine.check();
  return true;
}

/**
 * Gives a body the mass and inertia of its geoms, and returns their centre of mass without moving there. `mass`, if
 * given, overrules the density. `positionOf` says where each geom is, from any one point of the body.
 */
export function weigh(
  body: Body,
  { density = 1, mass }: { density?: number; mass?: number },
  positionOf = (geom: Geom): Triple => toTriple(geom.offset.position),
): Triple {
  const { context, kinematic, geoms } = body;
  const { c, engine } = context;
  const sum = engine.scratch + 256;
  const part = engine.scratch + 384;
  c.dMassSetZero(sum);
  for (const geom of geoms) if (measure(context, part, geom, positionOf(geom), density)) c.dMassAdd(sum, part);
  if (!(engine.f32[sum >> 2] > 0)) c.dMassSetSphere(sum, density, 0.5);
  if (mass !== undefined) c.dMassAdjust(sum, mass);
  const { x, y, z } = engine.readVector(sum + 4 * MASS_CENTER);
  c.dMassTranslate(sum, -x, -y, -z);
  engine.f32.fill(0, (sum >> 2) + MASS_CENTER, (sum >> 2) + MASS_INERTIA);
  c.dBodySetMass(body.address, sum);
  engine.check();
  if (kinematic) c.dBodySetKinematic(body.address);
  return [x, y, z];
}

/** Moves a body's origin within it. Its geoms and joints stay where they are, and move on as they did. */
export function shiftOrigin(body: Body, shift: Triple): void {
  if (shift.every((part) => part === 0)) return;
  body.context.c.nbBodyShiftOrigin(body.pointer, ...shift);
  body.context.engine.check();
  body.wake();
}
