import { json } from "@codemirror/lang-json";
import { computed } from "@preact/signals";
import { describeIssue } from "../../scene/errors.js";
import { writeScene } from "../../scene/write.js";
import { t } from "../i18n/index.js";
import { scene } from "../state/document.js";
import { applyJson, jsonDraft as draft } from "../state/drafts.js";
import { Button } from "../ui/button.js";
import { Editor } from "./editor.js";

const written = computed(() => writeScene(scene.value));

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
        onSettle={applyJson}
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
