import { computed, effect, signal } from "@preact/signals";
import type { CameraDef } from "../../scene/format.js";
import { Viewer } from "../../viewer/viewer.js";
import { narrowCursor } from "../narrow/model.js";
import { openings, plan, scene } from "../state/document.js";
import { client, directory, layout } from "../state/run.js";
import { contactIndex, pair, selection } from "../state/selection.js";
import { overlays, panel, projector, snapping, theme, tool } from "../state/settings.js";
import { walkFraction, walkStep } from "../walk/cursor.js";
import { Gizmo } from "./gizmo.js";
import { drawMarks } from "./marks.js";
import { handlePointer } from "./pointer.js";

/** The viewer, and the loop that drives it and the runner. */

export const graphics = signal<"working" | "missing" | "lost">("working");
export const sideView = signal(false);
/** The element that holds the canvas. It is made once, and moved when the layout changes. */
export const surface = document.createElement("div");
export let viewer: Viewer | undefined;

/** The geoms under these names. A space stands for all that it holds. */
function geomsUnder(names: readonly string[]): Set<number> {
  const { spaces = [], geoms = [] } = layout.value ?? {};
  const inside = new Set(names);
  for (const space of spaces) if (inside.has(space.parent as string)) inside.add(space.name);
  return new Set(
    geoms
      .filter((geom) => inside.has(geom.name) || inside.has(geom.space) || inside.has(geom.repeat as string))
      .map(({ id }) => id),
  );
}

/** The pair in hand, as text so that an equal pair changes nothing. */
const inHand = computed(() => {
  if (panel.value === "narrow") return JSON.stringify(pair.value ?? []);
  const ids = panel.value === "walk" ? (walkStep.value?.subjects ?? []) : [];
  return JSON.stringify(ids.flatMap((id) => directory.value.names.get(id) ?? []));
});

export function frameSelection(): void {
  const names = selection.value.map(({ name }) => name);
  const ids = names.length > 0 ? geomsUnder(names) : (layout.value?.geoms ?? []).map(({ id }) => id);
  viewer?.rig.frame(viewer.boundsOf(ids), true);
}

export function showView(view: CameraDef): void {
  if (viewer) viewer.rig.view = view;
  sideView.value = view.orthographic ?? false;
}

let asked: { opening: number; camera: CameraDef } | undefined;

/** Has the scene that was just opened start with this camera, in place of its own. */
export function openWithCamera(camera: CameraDef): void {
  asked = { opening: openings.value, camera };
}

let lent = false;

/** Leaves the viewer to `work`, which draws moments of its own. */
export async function withoutDrawing(work: () => Promise<void>): Promise<void> {
  lent = true;
  try {
    await work();
  } finally {
    lent = false;
  }
}

export function setSideView(on: boolean): void {
  viewer?.rig.setSideView(on);
  sideView.value = on;
}

/** Returns the work of one frame. */
function startViewer(shown: Viewer): () => void {
  const gizmo = new Gizmo(shown);
  handlePointer(shown, gizmo);
  shown.decorate = drawMarks;

  effect(() => {
    const names: string[] = JSON.parse(inHand.value);
    const wanted = new Set(overlays.value);
    if (panel.value === "spaces") wanted.add("cells");
    if (panel.value === "narrow") {
      wanted.add("seeThrough");
      for (const distraction of ["contacts", "bounds"] as const) wanted.delete(distraction);
    }
    shown.look = {
      theme: theme.value,
      overlays: wanted,
      weight: projector.value ? 2 : 1,
      emphasis: names.length > 0 ? geomsUnder(names) : undefined,
    };
  });
  effect(() => {
    for (const source of [selection, tool, snapping, walkStep, narrowCursor, contactIndex, pair, plan])
      void source.value;
    shown.invalidate();
  });

  // The camera moves when the first frame of a newly opened scene arrives, and not before.
  let aimed = 0;
  return () => {
    const { layout: described, view, status } = client;
    if (!described || !view || !status) return;
    const moment = {
      layout: described,
      view,
      step: status.step,
      fraction: status.playing ? status.fraction : walkFraction.value,
    };
    if (aimed !== openings.value && !client.loading) {
      aimed = openings.value;
      shown.prepare(moment);
      const camera = asked?.opening === aimed ? asked.camera : scene.value.camera;
      showView(camera ?? { position: [6, 5, 9] });
      if (!camera) shown.rig.frame(shown.boundsOf(described.geoms.map(({ id }) => id)), false);
    }
    if (!shown.prepare(moment)) return;
    gizmo.follow();
    shown.render();
  };
}

export function startDisplay(): void {
  surface.className = "surface";
  let draw: (() => void) | undefined;
  try {
    viewer = new Viewer(surface, (lost) => {
      graphics.value = lost ? "lost" : "working";
    });
    draw = startViewer(viewer);
  } catch {
    graphics.value = "missing";
  }
  const frame = (now: number) => {
    requestAnimationFrame(frame);
    if (!lent) draw?.();
    client.tick(now);
  };
  requestAnimationFrame(frame);
}
