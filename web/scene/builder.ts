import type { Body } from "../binding/body.js";
import { type BodySettings, DEFAULT_DAMPING_THRESHOLD, DEFAULT_SLEEP } from "../binding/body-options.js";
import type { Geom, GeomOptions } from "../binding/geom.js";
import { type JointOptions, type JointSettings, type Motor, settingKeys } from "../binding/joint-options.js";
import { shiftOrigin, weigh } from "../binding/mass.js";
import { add, IDENTITY, subtract, type Triple, toQuad, toTriple, ZERO } from "../binding/math.js";
import type { Space } from "../binding/space.js";
import type { World } from "../binding/world.js";
import { DEFAULT_MAX_WORK } from "../binding/world-options.js";
import { changedKeys, equal } from "./equal.js";
import { atPlace } from "./errors.js";
import { fitSpace } from "./fit-space.js";
import {
  type BodyDef,
  DEFAULT_GRAVITY,
  DEFAULT_TIMESTEP,
  type GeomDef,
  type JointDef,
  ownSurface,
  type Scene,
  type SpaceDef,
} from "./format.js";
import { alive, type Built, type BuiltBody, type Model } from "./model.js";
import type { Plan, Planned } from "./plan.js";
import { placeOrigin } from "./scene-body.js";

const ALL_BITS = 0xffffffff;
/** ODE's default selects dWorldQuickStep's own softness. dWorldStep would lose bounce to it. */
const DEFAULT_CFM = { quick: 1e-5, exact: 1e-9 };
/** Keys that the engine does not see. */
const COSMETIC = ["name", "color", "label"];
/** Keys of a geom that can change without making it afresh. */
const GEOM_SETTINGS = [
  ...COSMETIC,
  "enabled",
  "categoryBits",
  "collideBits",
  "surface",
  "inheritSurface",
  "sensor",
  "position",
  "quaternion",
];
const SPACE_SETTINGS = [...COSMETIC, "enabled", "categoryBits", "collideBits", "interior", "sublevel", "children"];
const SURFACE_KEYS = ["surface", "inheritSurface"];

/** What a body is like unless its scene says otherwise, and as a new one is. */
const DEFAULT_BODY: Required<Omit<BodySettings, "sleep">> = {
  gravity: true,
  gyroscopic: true,
  sleepThresholds: DEFAULT_SLEEP,
  linearDecay: 0,
  angularDecay: 0,
  linearDamping: 0,
  angularDamping: 0,
  linearDampingThreshold: DEFAULT_DAMPING_THRESHOLD,
  angularDampingThreshold: DEFAULT_DAMPING_THRESHOLD,
  maxAngularSpeed: Infinity,
  finiteRotation: false,
  finiteRotationAxis: ZERO,
};

/** The settings that make a body match its definition. A new one has the defaults already. */
function settingsOf(def: BodyDef, isNew: boolean): BodySettings {
  const given = Object.fromEntries(Object.entries(def).filter(([key]) => key in DEFAULT_BODY));
  return isNew ? given : { ...DEFAULT_BODY, ...given, sleepThresholds: { ...DEFAULT_SLEEP, ...def.sleepThresholds } };
}

type Spawnable<Def> = Planned<Def> & { spawned?: boolean };

const onlyIn = (keys: string[], allowed: readonly string[]): boolean => keys.every((key) => allowed.includes(key));

function setFilter(object: Pick<Space, "enabled" | "categoryBits" | "collideBits">, def: GeomDef | SpaceDef): void {
  const { enabled = true, categoryBits = ALL_BITS, collideBits = ALL_BITS } = def;
  if (object.enabled !== enabled) object.enabled = enabled;
  if (object.categoryBits !== categoryBits) object.categoryBits = categoryBits;
  if (object.collideBits !== collideBits) object.collideBits = collideBits;
}

/**
 * Makes a world match a plan, touching only what differs, so that one piece of code both loads a scene and edits it
 * while it runs. It changes `model` as it goes; the caller restores a snapshot if it throws.
 */
export class Builder {
  readonly #world: World;
  readonly #model: Model;
  /** Bodies whose mass must be worked out again. */
  readonly #unweighed = new Set<string>();
  /** Bodies whose joints must be made again, because the start pose has moved. */
  readonly #moved = new Set<string>();
  /** Bodies that were just given a velocity. It is that of their centre of mass, wherever that turns out to be. */
  readonly #launched = new Set<string>();
  /** Bodies that are to start asleep, which any change to them would undo. */
  readonly #sleepers = new Set<Body>();

  constructor(world: World, model: Model) {
    this.#world = world;
    this.#model = model;
  }

  /** `before` is the scene that the world matches now, if it matches any. */
  match(scene: Scene, plan: Plan, before?: Scene): void {
    const model = this.#model;
    model.scene = scene;
    const worldChanged = !before || !equal(before.world, scene.world);
    const surfaceChanged = !before || !equal(before.surface, scene.surface);
    if (worldChanged || surfaceChanged) atPlace(["world"], () => this.#setWorld(scene));

    for (const [name, { spawned }] of model.joints) if (!spawned && !plan.joints.has(name)) this.removeJoint(name);
    for (const [name, { spawned }] of model.geoms) if (!spawned && !plan.geoms.has(name)) this.removeGeom(name);
    this.removeBodies(
      [...model.bodies].filter(([name, { spawned }]) => !spawned && !plan.bodies.has(name)).map(([name]) => name),
    );
    for (const planned of plan.bodies.values()) this.putBody(planned, worldChanged);

    const unsettled = [...plan.spaces.values()].filter((planned) => this.#putSpace(planned));
    for (const planned of plan.geoms.values()) this.putGeom(planned, surfaceChanged);
    this.#removeSpaces(plan);
    this.weighBodies();
    for (const planned of unsettled.reverse()) atPlace(planned.path, () => this.#settleSpace(planned));
    for (const planned of plan.joints.values()) this.putJoint(planned);
    this.putToSleep();
  }

  /** Comes last. */
  putToSleep(): void {
    for (const body of this.#sleepers) body.sleep();
    this.#sleepers.clear();
  }

  #setWorld({ world = {}, surface = {} }: Scene): void {
    const { seed: _, timestep = DEFAULT_TIMESTEP, solver = "quick", ...given } = world;
    this.#world.timestep = timestep;
    this.#world.set({
      gravity: DEFAULT_GRAVITY,
      strategy: "once",
      sweep: true,
      warmStart: true,
      substeps: 0,
      maxWork: DEFAULT_MAX_WORK,
      iterations: 20,
      erp: 0.2,
      cfm: DEFAULT_CFM[solver],
      surfaceLayer: 0,
      maxCorrectingVelocity: Infinity,
      solver,
      surface,
      ...given,
    });
  }

  putBody(planned: Spawnable<BodyDef>, worldChanged = false): void {
    const { def } = planned;
    const old = alive(this.#model.bodies.get(def.name));
    const changed = old && changedKeys(old.def, def);
    const touches = (...keys: string[]) => !changed || keys.some((key) => changed.includes(key));
    const entry = {
      ...planned,
      object: old?.object ?? this.#world.createBody({ name: def.name }),
      center: old?.center ?? ZERO,
    };
    this.#model.bodies.set(def.name, entry);
    if (changed && onlyIn(changed, COSMETIC) && !worldChanged) return;

    atPlace(planned.path, () => {
      const sleep = (def.sleep ?? true) && (this.#model.scene.world?.sleep ?? true);
      entry.object.set({ ...settingsOf(def, !old), kinematic: def.kinematic ?? false, sleep });
      if (def.asleep && touches("asleep")) this.#sleepers.add(entry.object);
      if (touches("velocity")) {
        entry.object.velocity = def.velocity ?? ZERO;
        this.#launched.add(def.name);
      }
      if (touches("angularVelocity")) entry.object.angularVelocity = def.angularVelocity ?? ZERO;
      if (touches("mass", "inertia", "inertiaProducts", "centerOfMass", "kinematic")) this.#unweighed.add(def.name);
      if (touches("position", "quaternion")) {
        placeOrigin(entry.object, entry.center, def.position ?? ZERO, def.quaternion ?? IDENTITY);
        this.#moved.add(def.name);
      }
    });
  }

  /** Their geoms and joints go with them. */
  removeBodies(names: string[]): void {
    const { bodies, geoms, joints } = this.#model;
    const gone = new Set<string | null | undefined>(names);
    if (gone.size === 0) return;
    for (const [name, { def }] of joints) if (def.bodies.some((body) => gone.has(body))) this.removeJoint(name);
    for (const [name, { def }] of geoms) if (gone.has(def.body)) this.removeGeom(name);
    for (const name of names) {
      alive(bodies.get(name))?.object.destroy();
      bodies.delete(name);
    }
  }

  /** Gives each changed body the inertia of its geoms, with the engine's body at their centre of mass. */
  weighBodies(): void {
    const { bodies } = this.#model;
    for (const name of this.#unweighed) {
      const entry = alive(bodies.get(name));
      if (entry) bodies.set(name, { ...entry, center: atPlace(entry.path, () => this.#weigh(entry)) });
    }
    this.#unweighed.clear();
  }

  /** Returns the new centre of mass. */
  #weigh({ object: body, def, center: before }: BuiltBody): Triple {
    const { geoms } = body;
    const placeGeoms = (center: Triple) => {
      for (const geom of geoms) {
        const given = this.#defOf(geom);
        if (!given) continue;
        geom.setOffset({
          position: subtract(given.position ?? ZERO, center),
          quaternion: given.quaternion ?? IDENTITY,
        });
      }
    };
    // From the scene's own numbers where there are any, so that rounding does not add up over many changes.
    const positionOf = (geom: Geom) => {
      const given = this.#defOf(geom);
      return given ? (given.position ?? ZERO) : add(toTriple(geom.offset.position), before);
    };
    placeGeoms(before);
    const fitted = weigh(body, { mass: def.mass ?? 1 }, positionOf);
    if (def.inertia || def.inertiaProducts) {
      body.set({ inertia: [...(def.inertia ?? body.inertia.slice(0, 3)), ...(def.inertiaProducts ?? ZERO)] });
    }
    const center = def.centerOfMass ?? fitted;
    if (equal(center, before)) return before;
    shiftOrigin(body, subtract(center, before));
    placeGeoms(center);
    if (this.#launched.has(def.name)) body.velocity = def.velocity ?? ZERO;
    return center;
  }

  /** Nothing for a geom that was made on the world, outside the scene. */
  #defOf(geom: Geom): GeomDef | undefined {
    const entry = this.#model.geoms.get(geom.name as string);
    return entry?.object === geom ? entry.def : undefined;
  }

  #space(name: string | undefined): Space {
    return (this.#model.spaces.get(name as string) as Built<SpaceDef, Space>).object;
  }

  /** Returns true if the space has yet to become its own kind, which must wait until its members are known. */
  #putSpace(planned: Planned<SpaceDef>): boolean {
    const { def, parent } = planned;
    const name = def.name as string;
    const old = alive(this.#model.spaces.get(name));
    const fitted = def.type === "hash" || def.type === "quadtree";
    const object =
      old?.object ?? this.#world.createSpace({ name, ...(fitted ? { type: "simple" } : fitSpace(def, [])) });
    this.#model.spaces.set(name, { ...planned, object });
    atPlace(planned.path, () => {
      if (parent === undefined) object.parent?.remove(object);
      else if (object.parent !== this.#space(parent)) this.#space(parent).add(object);
      this.#setSpace(object, def);
    });
    return old
      ? !onlyIn(changedKeys({ ...old.def, children: undefined }, { ...def, children: undefined }), SPACE_SETTINGS)
      : fitted;
  }

  #setSpace(space: Space, def: SpaceDef): void {
    setFilter(space, def);
    if (space.interior !== (def.interior ?? true)) space.interior = def.interior ?? true;
    space.sublevel = def.sublevel ?? 0;
  }

  #settleSpace(planned: Planned<SpaceDef>): void {
    const { def } = planned;
    const old = this.#space(def.name);
    const { children } = old;
    const object = (old.parent ?? this.#world).createSpace({ name: def.name, ...fitSpace(def, children) });
    this.#setSpace(object, def);
    for (const child of children) object.add(child);
    old.destroy();
    this.#model.spaces.set(def.name as string, { ...planned, object });
  }

  /** What was spawned into a space that is gone moves to the root. */
  #removeSpaces(plan: Plan): void {
    const { spaces, geoms, scene } = this.#model;
    const gone = [...spaces].filter(([name]) => !plan.spaces.has(name));
    if (gone.length === 0) return;
    for (const entry of geoms.values()) {
      if (!plan.spaces.has(entry.parent as string)) this.putGeom({ ...entry, parent: scene.space.name });
    }
    for (const [name, { object }] of gone) {
      if (!object.destroyed) object.destroy();
      spaces.delete(name);
    }
  }

  putGeom(planned: Spawnable<GeomDef>, surfaceChanged = false): void {
    const { def } = planned;
    const { geoms, bodies, scene } = this.#model;
    const name = def.name as string;
    const old = alive(geoms.get(name));
    const changed = old ? changedKeys(old.def, def) : [];
    const space = this.#space(planned.parent);
    const surface = ownSurface(scene, def);
    atPlace(planned.path, () => {
      if (!old || !onlyIn(changed, GEOM_SETTINGS)) {
        this.removeGeom(name);
        const { color: _color, label: _label, inheritSurface: _inherits, body, ...options } = def;
        const object = space.createGeom({
          ...options,
          surface,
          body: bodies.get(body as string)?.object,
        } as GeomOptions);
        geoms.set(name, { ...planned, object });
        if (body !== undefined) this.#unweighed.add(body);
        return;
      }
      const { object } = old;
      geoms.set(name, { ...planned, object });
      if (old.parent !== planned.parent) space.add(object);
      if (changed.some((key) => SURFACE_KEYS.includes(key)) || (surface && surfaceChanged))
        object.setSurface(surface ?? null);
      if (onlyIn(changed, [...COSMETIC, ...SURFACE_KEYS])) return;
      setFilter(object, def);
      object.sensor = def.sensor ?? false;
      if (!["position", "quaternion", "sensor"].some((key) => changed.includes(key))) return;
      if (def.body !== undefined) this.#unweighed.add(def.body);
      else if (def.type !== "plane")
        Object.assign(object, { position: def.position ?? ZERO, quaternion: def.quaternion ?? IDENTITY });
    });
  }

  removeGeom(name: string): void {
    const entry = this.#model.geoms.get(name);
    if (entry?.def.body !== undefined) this.#unweighed.add(entry.def.body);
    alive(entry)?.object.destroy();
    this.#model.geoms.delete(name);
  }

  putJoint(planned: Spawnable<JointDef>): void {
    const { def } = planned;
    const { joints } = this.#model;
    const name = def.name as string;
    const old = alive(joints.get(name));
    const changed = old ? changedKeys(old.def, def) : [];
    const given = def as Record<string, unknown>;
    // A number that is left out has no value to go back to, so then the joint is made afresh.
    const hadCfm = (key: string) =>
      (old?.def as Record<string, Motor | undefined> | undefined)?.[key]?.cfm !== undefined;
    const settable = changed.every(
      (key) =>
        (/^(motor|collide|enabled)/.test(key) && !hadCfm(key)) ||
        (settingKeys(def.type).includes(key) && typeof given[key] === "number"),
    );
    const inPlace = old && !def.bodies.some((body) => this.#moved.has(body as string));
    atPlace(planned.path, () => {
      if (inPlace && settable) {
        const absent: Record<string, unknown> = { collide: false, enabled: true };
        const settings = Object.fromEntries(changed.map((key) => [key, given[key] ?? absent[key] ?? null]));
        if (changed.length > 0) old.object.set(settings as JointSettings);
        joints.set(name, { ...planned, object: old.object });
      } else {
        const goesOn = inPlace && !changed.includes("type") && !changed.includes("bodies");
        const freedoms = goesOn ? old.object.freedoms : [];
        this.removeJoint(name);
        const object = this.#createJoint(planned);
        joints.set(name, { ...planned, object });
        if (freedoms.length > 0) {
          object.resumeTurns(freedoms);
          // Which turn a limit applies to can depend on the count.
          object.set(Object.fromEntries(Object.entries(def).filter(([key]) => key.startsWith("limit"))));
        }
      }
    });
  }

  /** A scene places its joints among the start poses, so its bodies go back there for a moment. */
  #createJoint({ def, spawned }: Spawnable<JointDef>) {
    const entries = def.bodies.map((name) => (name === null ? null : (this.#model.bodies.get(name) as BuiltBody)));
    const away = spawned ? [] : entries.filter((entry) => entry !== null);
    const poses = away.map(({ object }) => ({
      position: toTriple(object.position),
      quaternion: toQuad(object.quaternion),
    }));
    for (const { object, center, def: body } of away)
      placeOrigin(object, center, body.position ?? ZERO, body.quaternion ?? IDENTITY);
    const joint = this.#world.createJoint({
      ...def,
      bodies: entries.map((entry) => entry?.object ?? null),
    } as unknown as JointOptions);
    for (const [i, { object }] of away.entries()) object.set(poses[i]);
    return joint;
  }

  removeJoint(name: string): void {
    alive(this.#model.joints.get(name))?.object.destroy();
    this.#model.joints.delete(name);
  }
}
