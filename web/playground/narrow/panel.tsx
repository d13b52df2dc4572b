import { ChevronLeft, ChevronRight } from "lucide-preact";
import type { NarrowStep } from "../../viewer/narrow.js";
import { describeStep } from "../../viewer/narrow-words.js";
import { formatLength, formatVector } from "../../viewer/units.js";
import { withValues } from "../editing/structure.js";
import { openGalleryScene } from "../gallery/scenes.js";
import { nameOfField, t } from "../i18n/index.js";
import { attempt, commit, scene } from "../state/document.js";
import { playing } from "../state/run.js";
import { pair } from "../state/selection.js";
import { Button, Check, Select } from "../ui/button.js";
import { Listbox } from "../ui/listbox.js";
import { PairPicker } from "../ui/pair-picker.js";
import { narrowIndex, narrowTest, stepNarrow } from "./model.js";

const SUBSTEPS = ["0", "1", "2", "4", "8", "16"];

/** The playground has room for the axis itself, and for each contact's depth. */
function describe(step: NarrowStep): [title: string, note: string] {
  const [title, note] = describeStep(t, step);
  const axis = step.kind === "axis" ? [formatVector(step.records[0].values.subarray(0, 3))] : [];
  const depths = step.kind === "contact" ? step.records.map(({ values }) => formatLength(values[6])) : [];
  return [title, [...axis, note, ...depths].join(" · ")];
}

function Switches() {
  const { warmStart = true, sweep = true, substeps = 0 } = scene.value.world ?? {};
  const set = (key: string, value: unknown) => attempt(() => commit(withValues(scene.value, [["world", key], value])));
  return (
    <div class="switches">
      <Check
        label={nameOfField("warmStart")}
        checked={warmStart}
        onChange={(on) => set("warmStart", on ? undefined : false)}
      />
      <p class="hint">{t("about.warmStart")}</p>
      <Select
        label={nameOfField("substeps")}
        options={[...new Set([...SUBSTEPS, String(substeps)])]}
        value={String(substeps)}
        nameOf={(count) => `${nameOfField("substeps")}: ${count === "0" ? t("inspector.automatic") : count}`}
        onChange={(count) => set("substeps", Number(count) || undefined)}
      />
      <p class="hint">{t("about.substeps")}</p>
      <Check label={nameOfField("sweep")} checked={sweep} onChange={(on) => set("sweep", on ? undefined : false)} />
      <p class="hint">{t("about.sweep")}</p>
    </div>
  );
}

function Steps({ steps }: { steps: NarrowStep[] }) {
  const row = (index: number) => {
    const [title, note] = describe(steps[index]);
    return {
      content: (
        <>
          <span>{title}</span> <span class="hint">{note}</span>
        </>
      ),
    };
  };
  const current = narrowIndex.value;
  return (
    <Listbox
      label={t("narrow.steps")}
      count={steps.length}
      current={current}
      onChoose={(index) => stepNarrow(index - current)}
      row={row}
    />
  );
}

export function NarrowPanel() {
  const { steps, inStep } = narrowTest.value;
  const ready = pair.value !== undefined && steps.length > 0;
  return (
    <>
      <div class="bar wrap">
        <PairPicker />
        <Button
          label={t("walk.previous")}
          icon={ChevronLeft}
          class="outlined"
          shortcut="["
          disabled={!ready}
          onClick={() => stepNarrow(-1)}
        />
        <Button
          label={t("walk.next")}
          icon={ChevronRight}
          class="outlined"
          shortcut="]"
          disabled={!ready}
          onClick={() => stepNarrow(1)}
        />
        <span class="hint grow">{ready && t(inStep ? "narrow.inStep" : "narrow.probe")}</span>
        <Button class="outlined" label={t("narrow.bench")} onClick={() => openGalleryScene("bench")} />
      </div>
      <div class="split">
        {ready ? (
          <Steps steps={steps} />
        ) : (
          <p class="empty">{t(pair.value && playing.value ? "walk.pauseFirst" : "pair.needed")}</p>
        )}
        <div class="scroll padded">
          {ready && <p>{t(`about.${steps[narrowIndex.value].kind}`)}</p>}
          <Switches />
        </div>
      </div>
    </>
  );
}
