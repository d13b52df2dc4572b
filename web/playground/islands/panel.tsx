import { computed } from "@preact/signals";
import { decodeIslands, type IslandRecord } from "../../binding/records.js";
import { DEFAULT_MAX_WORK, LARGEST_MAX_WORK } from "../../binding/world-options.js";
import { formatCount } from "../../viewer/units.js";
import { withValues } from "../editing/structure.js";
import { nameOfField, t } from "../i18n/index.js";
import { attempt, commit, scene } from "../state/document.js";
import { currentView, directory, layout } from "../state/run.js";
import { select, selectNodes } from "../state/selection.js";
import { Select } from "../ui/button.js";
import { Listbox } from "../ui/listbox.js";
import { worstFirst } from "./order.js";
import { formatError } from "./words.js";

const CAPS = [0, 30_000, 100_000, DEFAULT_MAX_WORK, 1_000_000, 3_000_000, 10_000_000, LARGEST_MAX_WORK];
const COLUMNS = ["bodies", "manifolds", "joints", "method", "substeps", "error"] as const;

const reported = computed(() => currentView()?.islands);
/** The islands of the step on show, and the row of the selected body's. */
const listed = computed(() => {
  if (!reported.value) return undefined;
  const islands = decodeIslands(reported.value.records);
  const rows = worstFirst(islands);
  return { rows, current: rows.indexOf(islands[reported.value.chosen]) };
});

/** Selects a geom of the body, which the view and the hierarchy can mark, or else the body itself. */
function selectBody(id: number): void {
  const geom = layout.value?.geoms.find(({ body }) => body === id);
  if (geom) selectNodes(geom.name);
  else select([{ kind: "body", name: directory.value.names.get(id) ?? "" }]);
}

function Cap() {
  const { maxWork = DEFAULT_MAX_WORK } = scene.value.world ?? {};
  const label = nameOfField("maxWork");
  const nameOf = (work: number) =>
    work === DEFAULT_MAX_WORK ? t("islands.default", { value: formatCount(work) }) : formatCount(work);
  const set = (work: number) =>
    attempt(() =>
      commit(withValues(scene.value, [["world", "maxWork"], work === DEFAULT_MAX_WORK ? undefined : work])),
    );
  return (
    <Select
      label={label}
      options={[...new Set([...CAPS, maxWork])].sort((a, b) => a - b).map(String)}
      value={String(maxWork)}
      nameOf={(work) => `${label}: ${nameOf(Number(work))}`}
      onChange={(work) => set(Number(work))}
    />
  );
}

function Summary() {
  const { islands = 0, cappedIslands = 0, work = 0 } = currentView()?.stats ?? {};
  return (
    <span class="numeric" data-testid="islands-summary">
      {t("islands.summary", { count: islands, work: formatCount(work) })}
      {cappedIslands > 0 && <span class="warn"> · {t("islands.cappedCount", { count: cappedIslands })}</span>}
    </span>
  );
}

function Cells({ island }: { island: IslandRecord }) {
  const texts = { ...island, method: t(`method.${island.method}`), error: formatError(island.error) };
  return (
    <>
      <span class="subject">
        <span>{directory.value.names.get(island.body) ?? "?"}</span>{" "}
        {island.capped && <span class="warn">{t("islands.capped")}</span>}
      </span>
      {COLUMNS.map((column) => (
        <span key={column} class={`cell ${column}`}>
          <span class="unseen">{` ${t(`islands.${column}`)} `}</span>
          {texts[column]}
        </span>
      ))}
    </>
  );
}

function List() {
  if (!listed.value) return null;
  const { rows, current } = listed.value;
  if (rows.length === 0) return <p class="empty">{t("islands.none")}</p>;
  return (
    <div class="islands">
      <div class="heading" aria-hidden="true">
        <span class="subject">{t("islands.island")}</span>
        {COLUMNS.map((column) => (
          <span key={column} class={`cell ${column}`}>
            {t(`islands.${column}`)}
          </span>
        ))}
      </div>
      <Listbox
        label={t("islands.list")}
        count={rows.length}
        current={current}
        onChoose={(index) => selectBody(rows[index].body)}
        row={(index) => ({ content: <Cells island={rows[index]} /> })}
      />
      <p class="hint">{t("islands.about")}</p>
    </div>
  );
}

export function IslandsPanel() {
  return (
    <>
      <div class="bar effort">
        <Cap />
        <Summary />
      </div>
      <List />
    </>
  );
}
