import { batch } from "@preact/signals";
import { equal } from "../../scene/equal.js";
import type { CameraDef, Scene } from "../../scene/format.js";
import type { LinkView } from "../../share/link.js";
import { OVERLAYS } from "../../viewer/overlays.js";
import { namesOf } from "../editing/refs.js";
import { openWithCamera, viewer } from "../stage/display.js";
import { contactIndex, pair, pairChoice, selection, selectNodes } from "../state/selection.js";
import { chosenPanel, DEFAULT_OVERLAYS, overlays, PANELS, panel } from "../state/settings.js";

/** The page's way of looking at a scene, into a link and out of one. What is as it would be anyway is left out. */

const complete = (camera?: CameraDef) => camera && { target: [0, 0, 0], ...camera };

export const shownOverlays = (): string[] => OVERLAYS.filter((each) => overlays.value.has(each));

export function cameraAndOverlays(scene: Scene): LinkView {
  const camera = viewer?.rig.view;
  return {
    camera: equal(complete(camera), complete(scene.camera)) ? undefined : camera,
    overlays: equal(shownOverlays(), DEFAULT_OVERLAYS) ? undefined : shownOverlays(),
  };
}

export function selectionAndPanel(): LinkView {
  const selected = namesOf(selection.value, "node");
  return {
    panel: PANELS.find((each) => each === panel.value && each !== "walk"),
    selected: selected.length > 0 ? selected : undefined,
    pair: pair.value,
    contact: (pair.value && contactIndex.value) || undefined,
  };
}

/** Call just after the link's scene has been opened. */
export function showLinkView(view: LinkView): void {
  batch(() => {
    if (view.camera) openWithCamera(view.camera);
    overlays.value = new Set(OVERLAYS.filter((each) => (view.overlays ?? DEFAULT_OVERLAYS).includes(each)));
    chosenPanel.value = PANELS.find((each) => each === view.panel) ?? chosenPanel.value;
    if (view.selected) selectNodes(...view.selected);
    if (view.pair) pairChoice.value = view.pair;
    contactIndex.value = view.contact ?? 0;
  });
}
