import type { Scene } from "../scene/format.js";
import type { Command, Session, SessionState } from "./session.js";

export interface TimelineLimits {
  /** The most memory that keyframes may hold. The first and the newest are kept even above it. */
  bytes: number;
  /** Steps between new keyframes. */
  interval: number;
}

/** Commands with the step that they were given at, in order. */
export type Log = [step: number, commands: Command[]][];

export const DEFAULT_LIMITS: TimelineLimits = { bytes: 128 * 2 ** 20, interval: 30 };
const MOST_KEYFRAMES = 256;

interface Keyframe {
  step: number;
  state: SessionState;
}

const sizeOf = ({ state }: Keyframe): number => state.checkpoint.engine.bytes;

/**
 * The history of a session: every command by step number, and keyframes that thin out with age. Any step since the
 * start can be reached exactly, by restoring a keyframe and replaying.
 *
 * "At step n" means after n steps and after the commands logged at n. A keyframe is taken before those commands.
 */
export class Timeline {
  readonly session: Session;
  /** The furthest step reached. */
  head = 0;
  /** The scene as it was before any command. */
  readonly start: Scene;
  readonly #limits: TimelineLimits;
  readonly #log = new Map<number, Command[]>();
  #keyframes: Keyframe[];

  constructor(session: Session, limits = DEFAULT_LIMITS) {
    this.session = session;
    this.start = session.sim.scene;
    this.#limits = limits;
    this.#keyframes = [{ step: 0, state: session.save() }];
  }

  get step(): number {
    return this.session.sim.steps;
  }

  get bytes(): number {
    return this.#keyframes.reduce((sum, keyframe) => sum + sizeOf(keyframe), 0);
  }

  /** Every command with its step, in order. With the scene that it started from, this is the whole run. */
  get log(): Log {
    return [...this.#log];
  }

  /** Applies a command now and logs it. A refused one throws, and is not logged. */
  submit(command: Command): void {
    if (this.step < this.head) this.#branch();
    this.session.apply(command);
    const logged = this.#log.get(this.step);
    if (logged) logged.push(command);
    else this.#log.set(this.step, [command]);
  }

  /** Has whatever is held down let go after the next step, for a run whose hand was somebody else's. */
  letGoNext(): void {
    const commands = this.session.lettingGo;
    if (commands.length === 0) return;
    this.head = this.step + 1;
    this.#log.set(this.head, commands);
  }

  /** Gives up the recorded future. Its edits belong to the scene, not to the run, so they are made now instead. */
  #branch(): void {
    const { step } = this;
    const future = this.log.filter(([at]) => at > step);
    for (const [at] of future) this.#log.delete(at);
    for (const keyframe of this.#keyframes.filter((each) => each.step > step)) this.#drop(keyframe);
    this.head = step;
    const edits = future.flatMap(([, commands]) => commands).filter((command) => command.type === "edit");
    for (const command of [...this.session.lettingGo, ...edits]) this.submit(command);
  }

  /** Takes one step, then repeats what was done at the step that it reaches. `work` may wrap the step, to trace it. */
  advance(work: () => void = () => this.session.sim.step()): void {
    work();
    const { step } = this;
    this.head = Math.max(this.head, step);
    if (step % this.#limits.interval === 0 && this.#keyframeFor(step).step !== step) this.#addKeyframe();
    this.#replay();
  }

  #replay(): void {
    for (const command of this.#log.get(this.step) ?? []) this.session.apply(command);
  }

  /** Goes to the nearest keyframe at or before `step`. Advancing from there reaches it. */
  rewind(step: number): void {
    this.session.restore(this.#keyframeFor(step).state);
    this.#replay();
  }

  /** Like `rewind`, but stays put if the present step is a nearer start. */
  approach(step: number): void {
    if (this.step > step || this.step < this.#keyframeFor(step).step) this.rewind(step);
  }

  seek(step: number): void {
    this.approach(step);
    while (this.step < step) this.advance();
  }

  #keyframeFor(step: number): Keyframe {
    return this.#keyframes.findLast((keyframe) => keyframe.step <= step) ?? this.#keyframes[0];
  }

  #addKeyframe(): void {
    const { step } = this;
    const added = { step, state: this.session.save() };
    this.#keyframes = [...this.#keyframes, added].sort((a, b) => a.step - b.step);
    while (this.#keyframes.length > 2 && (this.bytes > this.#limits.bytes || this.#keyframes.length > MOST_KEYFRAMES)) {
      // The one to go leaves the smallest gap for its distance from now, so replays are shortest where the user is.
      const costs = this.#keyframes.map((keyframe, i, all) => {
        if (i === 0 || keyframe === added) return Infinity;
        return ((all[i + 1]?.step ?? this.head) - all[i - 1].step) / Math.abs(keyframe.step - step);
      });
      this.#drop(this.#keyframes[costs.indexOf(Math.min(...costs))]);
    }
  }

  #drop(keyframe: Keyframe): void {
    keyframe.state.checkpoint.engine.dispose();
    this.#keyframes = this.#keyframes.filter((each) => each !== keyframe);
  }
}
