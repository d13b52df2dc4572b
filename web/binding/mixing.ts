import type { Contact } from "./collider.js";
import type { Context } from "./context.js";
import type { Pointer } from "./exports.js";
import type { Geom } from "./geom.js";
import { scale, toTriple } from "./math.js";
import { readSurface, type Surface } from "./surface.js";

/**
 * The surface between two geoms, from the engine's mixer. A belt's motion is that of one geom against the other, so the
 * result is always stated for one order, and says which. A symbol survives `{ ...surface }` and is no option.
 */

const FIRST_GEOM = Symbol("the id of the geom whose motion this is");
type MixedSurface = Surface & { [FIRST_GEOM]?: number };

/** What can be pushed comes first, so that the motion of a belt under it reads as it was given. */
const rankOf = ({ body }: Geom): number => (body ? Number(body.kinematic) : 2);

export function mixSurfaces(context: Context, world: Pointer, a: Geom, b: Geom): Surface {
  const { c, engine } = context;
  context.own("a", a, "geom");
  context.own("b", b, "geom");
  const [first, second] = (rankOf(a) - rankOf(b) || a.id - b.id) < 0 ? [a, b] : [b, a];
  const fdir1 = engine.scratch + 64;
  c.nbWorldMixSurfaces(world, first.address, second.address, 0, engine.scratch, fdir1);
  engine.check();
  const surface: MixedSurface = readSurface(engine, engine.scratch, fdir1);
  if (surface.motion1 === undefined && surface.motion2 === undefined) return surface;
  return { ...surface, [FIRST_GEOM]: first.id } as MixedSurface;
}

/** A surface as a contact needs it, which may have the two geoms the other way round. */
export function surfaceAt({ g1, g2 }: Contact, surface: MixedSurface): Surface {
  // The engine itself puts a static geom second.
  if (surface[FIRST_GEOM] === undefined || surface[FIRST_GEOM] !== g2?.id || !g1?.body) return surface;
  // With the normal and the first direction both negated, the second stays, while the motion along it turns round.
  const { fdir1, motion2 } = surface;
  return { ...surface, fdir1: fdir1 && scale(toTriple(fdir1), -1), motion2: motion2 && -motion2 };
}
