import { batch, effect, signal, untracked } from "@preact/signals";
import { equal } from "../../scene/equal.js";
import type { Scene } from "../../scene/format.js";
import { t } from "../i18n/index.js";
import { openings, scene } from "./document.js";
import { applyDrafts, type Drafts, drafts, setDrafts } from "./drafts.js";
import { begin } from "./files.js";
import { say } from "./messages.js";
import { chosenPanel } from "./settings.js";
import { entryText, FIRST_KEY, type Kept, newKey, readKept } from "./shelf.js";
import { forget, readStored, store, storedText, storeText } from "./storage.js";

const AUTOSAVE_DELAY = 400;
/** Holds the key to open at the start, or "" for none: for this tab after a reload, and otherwise for a new tab. */
const LAST = "last";

/** One opened scene through all its edits. It gets a key on the shelf when it is first changed. */
interface Work {
  scene: Scene;
  drafts: Drafts;
  key?: string;
  /** What this tab last saw under the key. Anything else there was written by another tab. */
  seen?: string;
}

/** Undo can go back into a scene that was open earlier, so each version knows whose it is. */
const works = new WeakMap<Scene, Work>();
const unsaved = new Set<Work>();
let current: Work | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

export const autosaveFailed = signal(false);

function remember(key: string, everywhere: boolean): void {
  store(LAST, key, "sessionStorage");
  if (everywhere) store(LAST, key);
}

function save(work: Work): boolean {
  const there = work.key === undefined ? null : storedText(work.key);
  const contested = there !== null && there !== work.seen;
  const key = work.key === undefined || contested ? newKey() : work.key;
  const text = entryText(work.scene, work.drafts);
  if (!storeText(key, text)) return false;
  Object.assign(work, { key, seen: text });
  if (work === current) remember(key, true);
  if (contested) say("error", t("shelf.forked"));
  return true;
}

export function flush(): void {
  clearTimeout(timer);
  timer = undefined;
  for (const work of unsaved) if (save(work)) unsaved.delete(work);
  autosaveFailed.value = unsaved.size > 0;
}

export function openKept(kept: Kept & { scene: Scene }): void {
  const { key, text, drafts: typed = {} } = kept;
  works.set(kept.scene, { scene: kept.scene, drafts: typed, key, seen: text });
  begin(kept.scene, false);
  applyDrafts();
  if (drafts.value.json === undefined) return;
  chosenPanel.value = "json";
  say("info", t("shelf.draftRestored"));
}

export function discard(key: string): void {
  forget(key);
  flush(); // There may be room now for what did not fit.
}

/** Goes on with the scene that was last being edited. Returns false if there is none to go on with. */
export function resume(): boolean {
  const last = readStored(LAST, "sessionStorage") ?? readStored(LAST);
  const kept = last === "" ? undefined : readKept(String(last ?? FIRST_KEY));
  if (kept?.fault) say("error", t("shelf.unreadable", { message: kept.fault }));
  if (!kept?.scene || (last === null && !kept.open)) return false;
  openKept({ ...kept, scene: kept.scene });
  return true;
}

/**
 * Call before the first scene is opened. `onChange` hears of each change to a scene, and `isVisit` says whether one that
 * has just been opened came from a link, which leaves alone what a new tab opens.
 */
export function startAutosave(onChange: () => void, isVisit: () => boolean): void {
  let seenOpenings = 0;
  const follow = (shown: Scene, opened: number, typed: Drafts) => {
    const work = works.get(shown) ?? (opened === seenOpenings ? current : undefined) ?? { scene: shown, drafts: {} };
    works.set(shown, work);
    seenOpenings = opened;
    if (work !== current) {
      flush();
      remember(work.key ?? "", current !== undefined && !isVisit());
      current = work;
      batch(() => setDrafts(work.drafts));
    } else if (shown !== work.scene || !equal(typed, work.drafts)) {
      Object.assign(work, { scene: shown, drafts: typed });
      unsaved.add(work);
      timer ??= setTimeout(flush, AUTOSAVE_DELAY);
      onChange();
    }
  };
  effect(() => {
    const state = [scene.value, openings.value, drafts.value] as const;
    if (openings.value > 0) untracked(() => follow(...state));
  });

  const leave = () => {
    // Text in a field takes effect when the field is left.
    (document.activeElement as HTMLElement | null)?.blur();
    flush();
  };
  document.addEventListener("visibilitychange", flush);
  addEventListener("pagehide", leave);
  addEventListener("beforeunload", (event) => {
    leave();
    if (autosaveFailed.value) event.preventDefault();
  });
}
