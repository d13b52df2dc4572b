import { json } from "@codemirror/lang-json";
import { computed, signal } from "@preact/signals";
import { describeIssue, SceneError, type SceneIssue } from "../../scene/errors.js";
import type { Scene } from "../../scene/format.js";
import { readScene } from "../../scene/read.js";
import { writeScene } from "../../scene/write.js";
import { t } from "../i18n/index.js";
import { commit, scene } from "../state/document.js";
import { Button } from "../ui/button.js";
import { Editor } from "./editor.js";

const written = computed(() => writeScene(scene.value));

/**
 * What the user typed. Once it has been applied, it stands for as long as the scene stays as it left it. Until then it
 * outlives any other edit and the closing of the panel, so that a typing mistake loses nothing.
 */
const draft = signal<{ text: string; applied?: Scene; issues: readonly SceneIssue[] } | undefined>(undefined);

function apply(): void {
  const text = draft.value?.text;
  if (text === undefined) return;
  try {
    commit(readScene(text));
    draft.value = { text, applied: scene.value, issues: [] };
  } catch (error) {
    if (!(error instanceof SceneError)) throw error;
    draft.value = { text, issues: error.issues };
  }
}

export default function JsonPanel() {
  const own = draft.value?.applied === undefined || draft.value.applied === scene.value ? draft.value : undefined;
  const issues = own?.issues ?? [];
  const text = own?.text ?? written.value;
  const setDraft = (next: typeof draft.value) => {
    draft.value = next;
  };
  return (
    <>
      <Editor
        label={t("json.editor")}
        language={json()}
        text={text}
        onInput={(typed) => setDraft({ text: typed, issues })}
        onSettle={apply}
        diagnostics={() =>
          issues.map(({ at, cause }) => {
            const [from, to] = [at?.offset ?? 0, (at?.offset ?? 0) + (at?.length ?? 0)].map((offset) =>
              Math.min(offset, text.length),
            );
            return { from, to, severity: "error", message: cause };
          })
        }
      />
      {issues.length > 0 && (
        <div class="bar problem">
          <span class="grow" role="alert">
            {describeIssue(issues[0])}
          </span>
          <Button class="outlined" label={t("json.revert")} onClick={() => setDraft(undefined)} />
        </div>
      )}
    </>
  );
}
