import { computed, signal } from "@preact/signals";
import { SceneError, type SceneIssue } from "../../scene/errors.js";
import type { Scene } from "../../scene/format.js";
import { readScene } from "../../scene/read.js";
import { withValues } from "../editing/structure.js";
import { attempt, commit, scene } from "./document.js";

/** Text in the code editors that is not yet part of the scene. */

export interface Drafts {
  json?: string;
  script?: string;
}

/**
 * Once it has been applied, it stands for as long as the scene stays as it left it. Until then it outlives any other edit
 * and the closing of the panel, so that a typing mistake loses nothing.
 */
export const jsonDraft = signal<{ text: string; applied?: Scene; issues: readonly SceneIssue[] } | undefined>(
  undefined,
);
export const scriptDraft = signal<string | undefined>(undefined);

export const drafts = computed(
  (): Drafts => ({ json: jsonDraft.value?.applied ? undefined : jsonDraft.value?.text, script: scriptDraft.value }),
);

export function applyJson(): void {
  const text = jsonDraft.value?.text;
  if (text === undefined) return;
  try {
    commit(readScene(text));
    jsonDraft.value = { text, applied: scene.value, issues: [] };
  } catch (error) {
    if (!(error instanceof SceneError)) throw error;
    jsonDraft.value = { text, issues: error.issues };
  }
}

/** In a file, a script is a list of lines, which is easier to read and to compare than one long string. */
export function setScript(text: string): void {
  attempt(() => commit(withValues(scene.value, [["script"], text.trim() === "" ? undefined : text.split("\n")])));
  scriptDraft.value = undefined;
}

export function setDrafts({ json, script }: Drafts): void {
  jsonDraft.value = json === undefined ? undefined : { text: json, issues: [] };
  scriptDraft.value = script;
}

/** Does what a pause in the typing would have done. */
export function applyDrafts(): void {
  if (drafts.value.json !== undefined) applyJson();
  if (scriptDraft.value !== undefined) setScript(scriptDraft.value);
}
