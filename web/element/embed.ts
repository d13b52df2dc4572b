/** The script of embed.html, which shows in one element what a playground link holds, for pages that allow only frames. */
import { readLink } from "../share/link.js";
import { OVERLAYS } from "../viewer/overlays.js";
import { translator } from "./words.js";

/** The attributes that the query may give. */
const OPTIONS =
  "alt controls autoplay loop duration start speed overlays panels plot pair body sliders wheel nodrag theme";
const DEFAULTS = { controls: "", autoplay: "" };

const query = new URLSearchParams(location.search);
const language = /^ja\b/i.test(query.get("lang") ?? navigator.language) ? "ja" : "en";
const t = translator(language);

async function createScene(): Promise<HTMLElement> {
  const { scene, gallery, src, view = {} } = await readLink(location.href);
  if (!scene && !gallery && !src) throw new Error(t("noLink"));
  const element = document.createElement("nestbox-scene");
  const attributes: Record<string, string | undefined> = {
    ...DEFAULTS,
    src: gallery ? `scenes/${encodeURIComponent(gallery)}.json` : src,
    camera: view.camera && JSON.stringify(view.camera),
    overlays: view.overlays && OVERLAYS.filter((name) => view.overlays?.includes(name)).join(" "),
    ...Object.fromEntries([...query].filter(([name]) => OPTIONS.split(" ").includes(name))),
  };
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined && value !== "false") element.setAttribute(name, value);
  element.scene = scene;
  element.addEventListener("load", () => {
    document.title = element.scene?.title ?? "Nestbox";
  });
  return element;
}

function explain({ message }: Error): HTMLElement {
  const paragraph = Object.assign(document.createElement("p"), { textContent: `${t("failed")}\n${message}` });
  paragraph.setAttribute("role", "alert");
  return paragraph;
}

async function show(): Promise<void> {
  document.querySelector("main")?.replaceChildren(await createScene().catch(explain));
}

document.documentElement.lang = language;
addEventListener("hashchange", show);
show();
