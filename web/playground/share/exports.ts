import type { Scene } from "../../scene/format.js";
import { type Showing, standalonePage } from "../../share/page.js";
import { isLocal } from "../../share/site.js";
import { describeScene } from "../gallery/scenes.js";
import { t } from "../i18n/index.js";
import { scene } from "../state/document.js";
import { download, fileStem } from "../state/files.js";
import { site } from "./links.js";
import { cameraAndOverlays, shownOverlays } from "./view.js";

export const showing = (): Showing => ({
  camera: cameraAndOverlays(scene.value).camera,
  overlays: shownOverlays(),
  site: isLocal(site()) ? undefined : site(),
});

/** The scene under the title and the description that the page shows, which for the gallery may be translated. */
export function describedScene(): Scene {
  const { title, description } = describeScene(scene.value);
  return { ...scene.value, ...(title && { title }), ...(description && { description }) };
}

export async function exportPage(): Promise<void> {
  const address = new URL("element.js", location.href).href;
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok || response.headers.get("content-type")?.includes("html"))
    throw new Error(t("export.noElement", { address }));
  download(`${fileStem()}.html`, standalonePage(describedScene(), await response.text(), showing()), "text/html");
}

/** The engine works out masses and hulls, and is fetched for the page's own thread only now. */
export async function exportProgram(): Promise<void> {
  const [{ loadScene }, { writeProgram }] = await Promise.all([
    import("../../scene/simulation.js"),
    import("../../share/program/program.js"),
  ]);
  const sim = await loadScene(scene.value);
  try {
    download(`${fileStem()}.c`, writeProgram(sim).source, "text/x-c");
  } finally {
    sim.dispose();
  }
}
