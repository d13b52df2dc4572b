import { ChevronLeft, ChevronRight } from "lucide-preact";
import { TraceFlag } from "../../binding/records.js";
import type { NarrowStep } from "../../viewer/narrow.js";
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

const AXES = ["narrow.face1", "narrow.face2", "narrow.edges", "narrow.cached", "narrow.other"] as const;
const POLYGONS = ["narrow.reference", "narrow.incident", "narrow.clipped"] as const;
const SUBSTEPS = ["0", "1", "2", "4", "8", "16"];

function describe({ kind, records }: NarrowStep): [title: string, note: string] {
  const { flags = 0, values = new Float32Array(12) } = records[0] ?? {};
  const count = records.length;
  switch (kind) {
    case "axis": {
      const gap = t(values[3] > 0 ? "narrow.gap" : "narrow.overlap", { distance: formatLength(Math.abs(values[3])) });
      const title = `${t(flags & TraceFlag.chosenAxis ? "narrow.chosen" : "narrow.axis")}: ${t(AXES[flags & 0xff] ?? "narrow.other")}`;
      return [title, `${formatVector(values.subarray(0, 3))} · ${gap}`];
    }
    case "simplex":
      return [t("narrow.simplex"), t("narrow.corners", { count: flags })];
    case "clip":
      return [t(POLYGONS[flags] ?? "narrow.clipped"), t("narrow.edgeCount", { count })];
    case "point":
      return [t("narrow.points"), t("narrow.kept", { count, kept: records.filter((record) => record.flags).length })];
    case "contact":
      return [
        t("narrow.result"),
        [t("walk.contacts", { count }), ...records.map((record) => formatLength(record.values[6]))].join(" · "),
      ];
  }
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
