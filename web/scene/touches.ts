import type { Body } from "../binding/body.js";
import type { Contact } from "../binding/collider.js";
import type { Geom } from "../binding/geom.js";
import { scale, toTriple, toVector } from "../binding/math.js";
import { CONTACT_STRIDE, ContactField } from "../binding/records.js";
import type { World } from "../binding/world.js";
import type { Touch } from "./events.js";
import type { SceneBody } from "./scene-body.js";

/** The pairs that touch, by the ids of their geoms. Each step makes a new map, so a checkpoint can keep the old one. */
export type Touches = ReadonlyMap<number, Touch>;

const keyOf = (a: number, b: number): number => Math.min(a, b) * 2 ** 26 + Math.max(a, b);
const senses = (geom: Geom): boolean => geom.sensor || geom.type === "ray";

/** Gathers the contacts of one step into pairs, keeping the Touch of each pair that was touching already. */
export class TouchFinder {
  readonly touches = new Map<number, Touch>();
  readonly #known: Touches;
  readonly #viewOf: (body: Body | null) => SceneBody | null;
  readonly #hardest = new Map<number, number>();

  constructor(known: Touches, viewOf: (body: Body | null) => SceneBody | null) {
    this.#known = known;
    this.#viewOf = viewOf;
  }

  /** Ids are reused, so a pair is the same only while both its geoms exist. */
  #goesOn(key: number): boolean {
    const known = this.#known.get(key);
    if (!known || known.geoms[0].destroyed || known.geoms[1].destroyed) return false;
    this.touches.set(key, known);
    return true;
  }

  add({ g1, g2, position, normal }: Pick<Contact, "g1" | "g2" | "position" | "normal">, impulse = 0): void {
    const key = keyOf(g1.id, g2.id);
    // A sensor also meets the floor that it stands on, which is no event.
    if (this.#goesOn(key) || !(g1.body || g2.body)) return;
    const earlier = this.touches.get(key);
    if (earlier) earlier.impulse += impulse;
    if (impulse <= (this.#hardest.get(key) ?? -1)) return;
    this.#hardest.set(key, impulse);
    const swapped = senses(g2) && !senses(g1);
    const geoms = swapped ? ([g2, g1] as const) : ([g1, g2] as const);
    this.touches.set(key, {
      geoms,
      bodies: [this.#viewOf(geoms[0].body), this.#viewOf(geoms[1].body)],
      sensor: senses(geoms[0]),
      position,
      normal: swapped ? toVector(scale(toTriple(normal), -1)) : normal,
      impulse: earlier?.impulse ?? impulse,
    });
  }

  /** The built-in pass also lists points across a gap. Those count only if they closed it and pushed. */
  addSolved(world: World): void {
    const records = world.readContacts().slice();
    const words = new Uint32Array(records.buffer);
    const vectorAt = (at: number) => ({ x: records[at], y: records[at + 1], z: records[at + 2] });
    for (let at = 0; at < records.length; at += CONTACT_STRIDE) {
      const impulse = records[at + ContactField.impulse];
      const [first, second] = [words[at + ContactField.geom1], words[at + ContactField.geom2]];
      if ((records[at + ContactField.depth] < 0 && impulse <= 0) || this.#goesOn(keyOf(first, second))) continue;
      const [g1, g2] = [world.byId(first), world.byId(second)] as Geom[];
      const [position, normal] = [vectorAt(at + ContactField.position), vectorAt(at + ContactField.normal)];
      this.add({ g1, g2, position, normal }, impulse);
    }
  }
}

/** Whether one of its geoms or bodies has been destroyed. */
export const isGone = ({ geoms, bodies }: Touch): boolean =>
  geoms.some((geom) => geom.destroyed) || bodies.some((view) => view?.body.destroyed);

/** The touches of `these` that are not among `others`. */
export function touchesOnlyIn(these: Touches, others: Touches): [key: number, touch: Touch][] {
  const found: [number, Touch][] = [];
  for (const [key, touch] of these) if (others.get(key) !== touch) found.push([key, touch]);
  return found;
}
