import type { History } from "../../runner/protocol.js";
import type { Scene } from "../../scene/format.js";
import { type Link, LinkError, type LinkView, POSTABLE_LENGTH, writeLink } from "../../share/link.js";
import { replayOf } from "../../share/replay.js";
import { isLocal, siteAddress } from "../../share/site.js";
import { galleryNameOf } from "../gallery/scenes.js";
import { sources } from "./open.js";

export const site = (): string => siteAddress(location.href) ?? new URL(".", location.href).href;

/**
 * The shortest sure way to a scene. One from the gallery goes by name. A hosted file can change or vanish, so its address
 * stands in for it only where the scene itself would make the link too long.
 */
export async function linkTo(page: string, scene: Scene, view: LinkView, history?: History): Promise<string> {
  const start = history?.scene ?? scene;
  const hasView = Object.values(view).some((value) => value !== undefined);
  const rest: Link = { view: hasView ? view : undefined, replay: history && replayOf(history) };
  const gallery = galleryNameOf(start);
  if (gallery) return writeLink(page, { gallery, ...rest });
  const whole = writeLink(page, { scene: start, ...rest });
  const src = history?.log.some(([, commands]) => commands.some(({ type }) => type === "edit"))
    ? undefined
    : sources.get(scene);
  if (src === undefined || (isLocal(src) && !isLocal(page))) return whole;
  const short = await whole.then(
    (link) => link.length <= POSTABLE_LENGTH,
    (error: unknown) => (error instanceof LinkError ? false : Promise.reject(error)),
  );
  return short ? whole : writeLink(page, { src, ...rest });
}
