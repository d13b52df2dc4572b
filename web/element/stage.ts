import type { CameraDef } from "../scene/format.js";
import { narrowSteps } from "../viewer/narrow.js";
import { markNarrowSteps } from "../viewer/narrow-marks.js";
import type { ThemeName } from "../viewer/palette.js";
import { sharedScreen } from "../viewer/screen.js";
import { Viewer } from "../viewer/viewer.js";
import { type GestureContext, handleGestures } from "./gestures.js";
import { traceOf } from "./readings.js";
import type { Settings } from "./settings.js";

export interface StageOwner extends Pick<GestureContext, "surface" | "player" | "wheelPassed" | "picked"> {
  graphicsChanged(state: "working" | "missing" | "lost"): void;
  /** The first picture is up. */
  shown(): void;
}

/** What the panels have in hand, for the view to mark. */
export interface Highlight {
  /** The names of geoms and spaces that keep their colour. */
  names?: readonly string[];
  /** The last step of the narrow phase to draw. */
  narrowIndex?: number;
}

/** The picture of a player. It has frames only while it is seen and something changes. */
export class Stage {
  readonly #owner: StageOwner;
  readonly #closing = new AbortController();
  #viewer: Viewer | undefined;
  #blind = false;
  #settings!: Settings;
  #theme: ThemeName = "light";
  #highlight: Highlight = {};
  #originLabel = "";
  #seen = false;
  #aimed = false;
  #frame: number | undefined;

  constructor(owner: StageOwner) {
    this.#owner = owner;
  }

  get camera(): CameraDef | undefined {
    return this.#aimed ? this.#viewer?.rig.view : undefined;
  }

  set seen(seen: boolean) {
    this.#seen = seen;
    if (seen) this.requestFrame();
    else this.#viewer?.rest();
  }

  aim(): void {
    this.#aimed = false;
    this.requestFrame();
  }

  configure(settings: Settings, theme: ThemeName, highlight: Highlight, originLabel: string): void {
    if (settings === this.#settings && theme === this.#theme && highlight === this.#highlight) return;
    if (JSON.stringify(settings.camera) !== JSON.stringify(this.#settings?.camera)) this.#aimed = false;
    this.#settings = settings;
    this.#theme = theme;
    this.#highlight = highlight;
    this.#originLabel = originLabel;
    this.#applyLook();
  }

  #applyLook(): void {
    if (!this.#viewer) return;
    const { spaces = [], geoms = [] } = this.#owner.player.client.layout ?? {};
    const names = new Set(this.#highlight.names);
    for (const space of spaces) if (names.has(space.parent as string)) names.add(space.name);
    const inside = geoms.filter(({ name, space, repeat }) =>
      [name, space, repeat].some((each) => names.has(each as string)),
    );
    this.#viewer.look = {
      theme: this.#theme,
      overlays: new Set(this.#settings.overlays),
      weight: 1,
      emphasis: names.size > 0 ? new Set(inside.map(({ id }) => id)) : undefined,
    };
  }

  requestFrame(): void {
    if (!this.#seen || this.#closing.signal.aborted) return;
    this.#frame ??= requestAnimationFrame((now) => {
      this.#frame = undefined;
      if (!this.#seen) return;
      const { player } = this.#owner;
      this.#draw();
      player.client.tick(now);
      if (player.playing) this.requestFrame();
    });
  }

  /** The scene still runs, and its panels work, in a browser with no WebGL. */
  #open(): Viewer | undefined {
    const owner = this.#owner;
    try {
      this.#viewer = new Viewer(
        owner.surface,
        (lost) => owner.graphicsChanged(lost ? "lost" : "working"),
        sharedScreen(),
      );
    } catch {
      this.#blind = true;
      owner.graphicsChanged("missing");
      return undefined;
    }
    const viewer = this.#viewer;
    viewer.onStale = () => this.requestFrame();
    viewer.decorate = (sketch) => {
      const { pair, panels } = this.#settings;
      if (!pair || !panels.includes("narrow")) return;
      const { steps } = narrowSteps(traceOf(sketch.view), sketch.view.probe);
      const last = this.#highlight.narrowIndex ?? Infinity;
      markNarrowSteps(sketch, steps.slice(0, last + 1), { pair, origin: this.#originLabel });
    };
    const resetCamera = () => this.aim();
    handleGestures({ ...owner, viewer, signal: this.#closing.signal, settings: () => this.#settings, resetCamera });
    this.#applyLook();
    return viewer;
  }

  #draw(): void {
    const { client, scene } = this.#owner.player;
    const { layout, view, status } = client;
    if (!layout || !view || !status || this.#blind) return;
    const viewer = this.#viewer ?? this.#open();
    if (!viewer) return;
    const moment = { layout, view, step: status.step, fraction: status.fraction };
    if (!this.#aimed) {
      this.#aimed = true;
      const camera = this.#settings.camera ?? scene.camera;
      viewer.prepare(moment);
      viewer.rig.view = camera ?? { position: [6, 5, 9] };
      if (!camera) viewer.rig.frame(viewer.boundsOf(layout.geoms.map(({ id }) => id)), false);
      this.#owner.shown();
    }
    if (viewer.prepare(moment)) viewer.render();
  }

  close(): void {
    this.#closing.abort();
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#viewer?.dispose();
  }
}
