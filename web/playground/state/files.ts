import { effect, signal } from "@preact/signals";
import type { Scene } from "../../scene/format.js";
import { readScene } from "../../scene/read.js";
import { writeScene } from "../../scene/write.js";
import { t } from "../i18n/index.js";
import { edited, openScene, scene } from "./document.js";
import { say, textOf } from "./messages.js";
import { setPlaying } from "./run.js";
import { breakOn, select } from "./selection.js";
import { readStored, store } from "./storage.js";

const AUTOSAVE_DELAY = 400;

/** `open` is false once another scene has been opened in its place. The work is kept until that one is edited. */
interface Autosave {
  version: 1;
  scene: unknown;
  open: boolean;
}

export const autosaveFailed = signal(false);

export function readAutosave(): { scene: Scene; open: boolean } | undefined {
  const stored = readStored("autosave") as Autosave | null;
  try {
    return stored?.version === 1 ? { scene: readScene(stored.scene), open: stored.open } : undefined;
  } catch {
    return undefined;
  }
}

export function startAutosave(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let unsaved: Scene | undefined;
  const flush = () => {
    if (unsaved)
      autosaveFailed.value = !store("autosave", { version: 1, scene: unsaved, open: true } satisfies Autosave);
    unsaved = undefined;
  };
  let first = true;
  effect(() => {
    const current = scene.value;
    clearTimeout(timer);
    if (edited.value) {
      unsaved = current;
      timer = setTimeout(flush, AUTOSAVE_DELAY);
    } else if (!first) {
      flush();
      const stored = readStored("autosave") as Autosave | null;
      if (stored) store("autosave", { ...stored, open: JSON.stringify(stored.scene) === JSON.stringify(current) });
    }
    first = false;
  });
  addEventListener("pagehide", flush);
  addEventListener("beforeunload", (event) => {
    flush();
    if (autosaveFailed.value && edited.value) event.preventDefault();
  });
}

export function download(name: string, text: string, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The scene's title, as far as it can be a file's name. */
export const fileStem = (): string =>
  scene.value.title
    ?.replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 60)
    .toLowerCase() || "scene";

export const saveScene = (): void => download(`${fileStem()}.json`, writeScene(scene.value), "application/json");

export function chooseFiles(accept: string, use: (files: File[]) => void): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    accept,
    multiple: accept !== SCENE_FILES,
  });
  input.addEventListener("change", () => input.files?.length && use([...input.files]));
  input.click();
}

export const SCENE_FILES = ".json,.jsonc,application/json";

export function begin(opened: Scene, play: boolean): void {
  select([]);
  breakOn.value = undefined;
  openScene(opened);
  setPlaying(play);
}

export async function openSceneFile(file: File): Promise<void> {
  try {
    begin(readScene(await file.text()), false);
  } catch (error) {
    say("error", t("file.unreadable", { name: file.name, message: textOf(error) }));
  }
}
