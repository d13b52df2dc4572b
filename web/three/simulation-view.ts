import { Group, type InstancedMesh, type Intersection, type Raycaster } from "three";
import { add, IDENTITY, multiply, normalizeQuad, rotate, toQuad, toTriple, ZERO } from "../binding/math.js";
import { STATE_STRIDE } from "../binding/records.js";
import type { Geom, Simulation } from "../index.js";
import { describeLayout } from "../runner/observe.js";
import type { Model } from "../scene/model.js";
import { PALETTES } from "../viewer/palette.js";
import { Solids } from "../viewer/solids.js";
import { checkChoice, checkKeys, checkSimulation } from "./checks.js";

export interface SimulationViewOptions {
  /** The kind of background that the colours should suit. Default "light". */
  theme?: "light" | "dark";
  /** Makes moving geoms translucent. Default false. */
  seeThrough?: boolean;
}

/** The engine's states, with each geom carried along to where its body is drawn between steps. */
function statesToDraw(sim: Simulation): Float32Array {
  const states = sim.world.readStates().slice();
  for (const { object: geom, def } of sim.model.geoms.values()) {
    if (def.body === undefined) continue;
    const body = sim.body(def.body).interpolated;
    const turn = toQuad(body.quaternion);
    states.set(add(toTriple(body.position), rotate(turn, def.position ?? ZERO)), geom.id * STATE_STRIDE);
    states.set(multiply(turn, normalizeQuad(def.quaternion ?? IDENTITY)), geom.id * STATE_STRIDE + 4);
  }
  return states;
}

/** Every geom of a simulation, as the playground draws it. It needs the lights of the scene that it is added to. */
export class SimulationView extends Group {
  readonly #sim: Simulation;
  readonly #solids = new Solids();
  readonly #tint: Parameters<Solids["setTint"]>[0];
  #drawn: Model | undefined;

  constructor(sim: Simulation, options: SimulationViewOptions = {}) {
    super();
    checkSimulation("SimulationView", sim);
    checkKeys("SimulationView", options, ["theme", "seeThrough"]);
    const { theme = "light", seeThrough = false } = options;
    checkChoice("theme", theme, Object.keys(PALETTES));
    this.#sim = sim;
    this.#tint = { palette: PALETTES[theme], seeThrough };
    this.add(this.#solids);
    this.update();
  }

  /** Shows the simulation as it is now, with whatever has been added or removed. */
  update(): void {
    const sim = this.#sim;
    if (sim.model !== this.#drawn) {
      this.#solids.setLayout(describeLayout(sim));
      this.#solids.setTint(this.#tint);
      this.#drawn = sim.model;
    }
    this.#solids.setPoses(statesToDraw(sim));
    // three.js works these out when it next needs them, and would otherwise keep those of an earlier frame.
    for (const batch of this.#solids.children as InstancedMesh[]) {
      batch.boundingSphere = null;
      batch.boundingBox = null;
    }
  }

  /** The nearest geom along a ray, and where the ray meets it. */
  pick(raycaster: Raycaster): { geom: Geom; point: Intersection["point"] } | undefined {
    this.updateWorldMatrix(true, true);
    const hit = this.#solids.pick(raycaster);
    return hit && { geom: this.#sim.geom(hit.geom.name), point: raycaster.ray.origin.clone().fromArray(hit.point) };
  }

  /** Leaves the scene and frees what it holds on the GPU. The simulation goes on. */
  override dispose(): void {
    this.removeFromParent();
    this.#solids.dispose();
    this.#drawn = undefined;
  }
}
