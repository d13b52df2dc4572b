import { stringify } from "csv-stringify/sync";
import { toQuad, toTriple } from "../binding/math.js";
import type { Simulation } from "../index.js";

export function toJson({ bodies }: Simulation): string {
  const poses = bodies.map(({ name, position, quaternion }) => [
    name,
    { position: toTriple(position), quaternion: toQuad(quaternion) },
  ]);
  return `${JSON.stringify({ bodies: Object.fromEntries(poses) })}\n`;
}

export const CSV_HEADER = "step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz\n";

/** Only names are escaped against being read as formulas: a negative number must stay a number. */
const textCell = (text: string): string =>
  stringify([[text]], { escape_formulas: true, eof: false, quoted_match: /[\r\n;\t]/ });

/** A row for each body, as it is now. */
export function toCsvRows({ steps, time, bodies }: Simulation): string {
  const rows = bodies.map(({ name, position, quaternion, velocity, angularVelocity }) => {
    const motion = [toTriple(position), toQuad(quaternion), toTriple(velocity), toTriple(angularVelocity)];
    return `${[steps, time, textCell(name), ...motion.flat()].join(",")}\n`;
  });
  return rows.join("");
}
