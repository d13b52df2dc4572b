import type { Quad, Triple } from "../binding/math.js";
import type { Reason, Stats } from "../binding/records.js";
import type { SpaceType } from "../binding/space.js";
import type { GeomDef, Scene } from "../scene/format.js";
import type { Command } from "./session.js";
import type { Log } from "./timeline.js";

/** What passes between a page and a runner. All of it survives structured cloning. */

export type NamePair = readonly [string, string];

export type Action =
  /** `revision` numbers the page's versions of the scene, so that after a refusal it knows which one to go back to. */
  | { type: "load"; scene: Scene; revision: number }
  | { type: "command"; command: Command; revision?: number }
  | { type: "play" | "pause" | "step" | "back" | "reset" }
  /** It stops at the furthest step reached so far, unless it may go `beyond`. */
  | { type: "seek"; step: number; beyond?: boolean }
  /** Makes a run from elsewhere this one's past. Its edits must lead from `scene` to the scene that is loaded. */
  | { type: "replay"; scene: Scene; log: Log; step: number }
  | { type: "speed"; speed: number };

/** What the page wants to see beside the poses. None of it changes the run. */
export interface Watch {
  trace?: boolean;
  /** The pair whose narrow phase to record. */
  focus?: NamePair;
  cells?: boolean;
  costs?: boolean;
  islands?: boolean;
  /** The body whose island to point out. */
  islandOf?: string;
  explain?: NamePair;
  /** The body and the pair of geoms that the samples follow. */
  body?: string;
  pair?: NamePair;
  breakOn?: NamePair;
  /** While paused, the way to the present step. */
  history?: boolean;
}

/** A run up to one step: the scene that it started from, what was done on the way, and the state that it reached. */
export interface History {
  scene: Scene;
  log: Log;
  step: number;
  hash: number;
}

export interface Request {
  /** The page's clock, in milliseconds. */
  now: number;
  actions: Action[];
  watch: Watch;
  /** Whether the scene's script may run. */
  scripts: boolean;
  /** Buffers of earlier replies, handed back for reuse. */
  spare?: ArrayBuffer[];
}

export interface LayoutGeom {
  id: number;
  name: string;
  def: GeomDef;
  space: string;
  /** The id of its body, or 0. */
  body: number;
  repeat?: string;
}

export interface LayoutBody {
  id: number;
  name: string;
  /** The centre of mass in the frame that the scene gave the body. */
  center: Triple;
  mass: number;
  /** Whether gravity pulls on it. */
  falls: boolean;
  label?: string;
}

export interface LayoutJoint {
  name: string;
  /** For each side, the id of its body or 0, and its anchor in that body's frame or in the world. */
  ends: { body: number; anchor: Triple }[];
  /** In the frame of the first end. */
  axis?: Triple;
}

/** Which object each id stands for. It is sent when that changes. */
export interface Layout {
  geoms: LayoutGeom[];
  bodies: LayoutBody[];
  spaces: { id: number; name: string; type: SpaceType; parent?: string; color?: string; interior: boolean }[];
  joints: LayoutJoint[];
  labels: NonNullable<Scene["labels"]>;
  gravity: Triple;
  timestep: number;
  usesNearCallback: boolean;
}

/**
 * One step, with the states before and after it. While playing it is the last step taken; while paused it is the next
 * one, tried out and undone, so that every edit shows its effect at once.
 */
export interface StepView {
  /** STATE_STRIDE floats for each id. */
  before: Float32Array;
  after: Float32Array;
  /** CONTACT_STRIDE words each. */
  contacts: Float32Array;
  stats: Stats;
  /** ISLAND_STRIDE words each, and the place among them of the island that was asked for, or -1. */
  islands?: { records: Float32Array; chosen: number };
  trace?: { words: Uint32Array; dropped: number };
  /** A plain dCollide of the focused pair, for when the step itself never got that far. */
  probe?: Uint32Array;
  cells?: { space: number; cells: Float32Array }[];
  /** The bounds tests that each kind of space would need for the members of each space. */
  costs?: { space: number; members: number; tests: Record<SpaceType, number> }[];
  explanation?: {
    pair: NamePair;
    reason: Reason;
    culprits: string[];
    visits: number;
    distance: number;
    nearest: Triple[];
  };
  spring?: Triple[];
}

/** Pairs that the traversal handles wrongly, by name, the first few of each kind. */
export interface Audit {
  duplicates: NamePair[];
  missed: NamePair[];
}

/** The columns of `Reply.samples`. Those of an unwatched body or pair are NaN. */
export const SAMPLE_FIELDS = [
  "step",
  "time",
  "kinetic",
  "potential",
  "momentumX",
  "momentumY",
  "momentumZ",
  "x",
  "y",
  "z",
  "speed",
  "normalForce",
  "frictionForce",
  "broadTime",
  "narrowTime",
  "islandTime",
  "solveTime",
  "finishTime",
  "sweepTime",
] as const;
export type SampleField = (typeof SAMPLE_FIELDS)[number];

export interface Status {
  step: number;
  head: number;
  time: number;
  playing: boolean;
  /** Still replaying towards a step that was asked for. */
  seeking: boolean;
  /** Where the present lies between `before` and `after`. */
  fraction: number;
  /** The share of the wanted speed that is being reached. */
  rate: number;
  /** Whether the step on show reached the cap on work or, while playing, one shortly before it. */
  capped: boolean;
  hash: number;
  historyBytes: number;
  scriptError?: { message: string; line?: number };
}

export type Notice =
  /** A load or an edit could not be built. The runner stays at `revision`. */
  | { type: "refused"; message: string; revision: number }
  | { type: "error"; message: string }
  | { type: "stopped"; body: string }
  | { type: "break"; pair: NamePair };

/** How a replay ended. Unless it arrived, the run has been reset. */
export type ReplayEnd =
  { type: "arrived"; hash: number } | { type: "failed"; step: number; message: string } | { type: "interrupted" };

export interface Reply {
  status?: Status;
  layout?: Layout;
  view?: StepView;
  audit?: Audit;
  samples?: Float64Array;
  history?: History;
  replayEnd?: ReplayEnd;
  notices: Notice[];
}

export interface BodyReading {
  position: Triple;
  quaternion: Quad;
  velocity: Triple;
  angularVelocity: Triple;
  asleep: boolean;
}

/** The buffers of a reply, which are moved to the page instead of being copied. */
export function buffersOf({ view, samples }: Reply): ArrayBuffer[] {
  const buffers = [
    view?.before.buffer,
    view?.after.buffer,
    view?.contacts.buffer,
    view?.islands?.records.buffer,
    view?.trace?.words.buffer,
    view?.probe?.buffer,
    samples?.buffer,
  ];
  return [...new Set(buffers)].filter((buffer) => buffer instanceof ArrayBuffer);
}
