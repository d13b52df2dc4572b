import { javascript, javascriptLanguage } from "@codemirror/lang-javascript";
import { ensureSyntaxTree } from "@codemirror/language";
import type { Diagnostic } from "@codemirror/lint";
import { computed } from "@preact/signals";
import type { EditorView } from "codemirror";
import { Plus, Trash } from "lucide-preact";
import { propertiesOf } from "../../scene/fields.js";
import { parameterSchema, scriptOf } from "../../scene/format.js";
import { Namer } from "../../scene/names.js";
import { withList } from "../editing/structure.js";
import { t } from "../i18n/index.js";
import { Section } from "../inspector/controls.js";
import { Properties } from "../inspector/properties.js";
import { attempt, commit, scene } from "../state/document.js";
import { scriptDraft as draft, setScript } from "../state/drafts.js";
import { scriptError, status } from "../state/run.js";
import { Button } from "../ui/button.js";
import { steps } from "../walk/cursor.js";
import { nearScript } from "../walk/listing.js";
import { completeScript } from "./completion.js";
import { Editor } from "./editor.js";

const PARSE_TIME_LIMIT = 200;
const PARAMETER_PROPERTIES = propertiesOf(parameterSchema);

const errorLine = computed(() => status.value?.scriptError?.line);
const summary = computed(() => {
  const count = (kind: string) =>
    steps.value.reduce((sum, step) => sum + (step.kind === kind ? (step.count ?? 1) : 0), 0);
  return steps.value.length > 0 ? t("script.summary", { callbacks: count("near"), joints: count("contactJoint") }) : "";
});

/** The sandbox knows the cause of an error. For one of syntax it has no line, which the editor's parser supplies. */
function diagnose({ state }: EditorView, message: string | undefined, line: number | undefined): Diagnostic[] {
  const found: Diagnostic[] = [];
  ensureSyntaxTree(state, state.doc.length, PARSE_TIME_LIMIT)?.iterate({
    enter: ({ type, from, to }) => {
      if (type.isError && found.length === 0)
        found.push({ from, to, severity: "error", message: message ?? t("script.syntax") });
    },
  });
  if (found.length > 0 || message === undefined) return found;
  const { from, to } = state.doc.line(Math.min(Math.max(Math.trunc(Number(line)) || 1, 1), state.doc.lines));
  return [{ from, to, severity: "error", message }];
}

function Parameters() {
  const parameters = scene.value.parameters ?? [];
  const set = (list: typeof parameters) => attempt(() => commit(withList(scene.value, "parameters", list)));
  const add = () =>
    set([...parameters, { name: new Namer(parameters.map(({ name }) => name)).numbered("p"), value: 0.5 }]);
  return (
    <>
      {parameters.map(({ name }, i) => (
        <Section key={i} title={`params.${name}`} open={false}>
          <Properties properties={PARAMETER_PROPERTIES} paths={[["parameters", i]]} />
          <Button
            class="outlined"
            label={t("tree.delete")}
            icon={Trash}
            text
            onClick={() => set(parameters.toSpliced(i, 1))}
          />
        </Section>
      ))}
      <Button class="outlined" label={t("script.addParameter")} icon={Plus} text onClick={add} />
    </>
  );
}

const Summary = () => <p data-testid="script-summary">{summary.value}</p>;

export default function ScriptPanel() {
  const text = draft.value ?? scriptOf(scene.value);
  const [message, line] = [scriptError.value, errorLine.value];
  const insertNear = () => {
    // A second `step` would replace the script's own, so there the callback that needs none is inserted.
    const strategy = /function step\b/.test(text) ? "recursive" : (scene.value.world?.strategy ?? "once");
    setScript(`${text.trim()}\n\n${nearScript(strategy)}`.trimStart());
  };
  return (
    <div class="split sidebar">
      <Editor
        label={t("script.editor")}
        language={[javascript(), javascriptLanguage.data.of({ autocomplete: completeScript })]}
        text={text}
        diagnostics={(view) => diagnose(view, draft.value === undefined ? message : undefined, line)}
        onInput={(typed) => {
          draft.value = typed;
        }}
        onSettle={(view) => setScript(view.state.doc.toString())}
      />
      <div class="scroll padded stack">
        <Button
          class="outlined"
          label={t("script.insertNear")}
          disabled={/function near\b/.test(text)}
          onClick={insertNear}
        />
        <Summary />
        <p class="hint">{t("script.about")}</p>
        <Parameters />
      </div>
    </div>
  );
}
