import { signal } from "@preact/signals";
import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ContactFlag, type Trace, TraceFlag, tracedIsland } from "../../binding/records.js";
import { STRATEGIES } from "../../binding/world-options.js";
import { formatNumber } from "../../viewer/units.js";
import { PHASES, type WalkStep } from "../../viewer/walk.js";
import { withValues } from "../editing/structure.js";
import { nameOfField, nameOfOption, t } from "../i18n/index.js";
import { describeOutcome } from "../islands/words.js";
import { attempt, commit, scene } from "../state/document.js";
import { directory, layout, playing } from "../state/run.js";
import { Button, Segments, Select } from "../ui/button.js";
import { Listbox } from "../ui/listbox.js";
import { cursor, steps, trace, walkStep, walkTo } from "./cursor.js";
import { listing } from "./listing.js";

const language = signal<"C" | "JS">("C");
const view = signal<"calls" | "pairs">("calls");
const MOST_PAIRS = 300;
const SOLVE_METHODS = ["walk.solveSoft", "walk.solveDirect", "walk.solveFallback", "walk.solveRigid"] as const;

/** The call, and what came of it. */
function describe(step: WalkStep, recorded: Trace): { call: string; note: string; warns?: boolean } {
  const names = step.subjects.map((id) => directory.value.names.get(id) ?? "?");
  const call = (name: string) => `${name}(${names.join(", ")})`;
  const { flags = 0, values = [], a = 0 } = step.record >= 0 ? recorded.at(step.record) : {};
  switch (step.kind) {
    case "bounds":
      return { call: t("phase.bounds"), note: t("walk.bounds", { refreshed: values[0], members: values[6] }) };
    case "spaceCollide":
    case "spaceCollide2": {
      const [tests, pairs] = step.end === undefined ? [] : recorded.at(step.end).values;
      return {
        call: call(step.kind === "spaceCollide" ? "dSpaceCollide" : "dSpaceCollide2"),
        note: t("walk.pairs", { pairs, tests }),
      };
    }
    case "near":
      return {
        call: call("near"),
        note: flags === 0 ? "" : t(flags & TraceFlag.jointed ? "walk.jointed" : "walk.resting"),
      };
    case "collide": {
      const traits = (["duplicate", "recycled", "sensor"] as const).filter((flag) => flags & ContactFlag[flag]);
      const found = Array.from({ length: values[0] }, (_, i) => recorded.at(step.record + 1 + i));
      const ahead = found.filter((contact) => contact.flags & ContactFlag.speculative).length;
      const counts = [
        t("contactCount", { count: found.length }),
        ...(ahead > 0 ? [t("walk.ahead", { count: ahead })] : []),
      ];
      const note = [...counts, ...traits.map((flag) => t(`flag.${flag}`))].join(" · ");
      return { call: call("dCollide"), note, warns: traits.includes("duplicate") };
    }
    case "contactJoint":
      return { call: `dJointCreateContact × ${step.count}`, note: step.record < 0 ? t("walk.noJoints") : "" };
    case "solve": {
      const [bodies, manifolds, joints, substeps] = values;
      return {
        call: t("phase.solve"),
        note: t(SOLVE_METHODS[flags] ?? "walk.solveSoft", { bodies, manifolds, joints, substeps }),
      };
    }
    case "island": {
      const island = tracedIsland(recorded.at(step.record));
      const name = directory.value.names.get(a) ?? "?";
      return { call: t("islands.of", { name }), note: describeOutcome(island), warns: island.capped };
    }
    case "integrate":
      return { call: t("phase.integrate"), note: t("walk.moved", { count: values[0] }) };
    case "sweep":
      return { call: call(t("walk.sweep")), note: t("walk.swept", { percent: formatNumber(100 * values[6]) }) };
    case "wake":
    case "sleep":
      return { call: directory.value.names.get(a) ?? "?", note: t(`walk.${step.kind}`, { count: values[0] }) };
    default:
      return {
        call: "dJointGroupEmpty",
        note: step.record < 0 ? t("walk.nothingToEmpty") : t("walk.emptied", { count: values[0] }),
      };
  }
}

function Calls({ recorded }: { recorded: Trace }) {
  const row = (index: number) => {
    const step = steps.value[index];
    const { call, note, warns } = describe(step, recorded);
    const content = (
      <>
        <code>{call}</code>{" "}
        <span class={warns ? "warn" : "hint"} title={note}>
          {note}
        </span>
      </>
    );
    return { content, class: step.phase, level: step.depth };
  };
  return (
    <Listbox
      label={t("walk.calls")}
      count={steps.value.length}
      current={walkStep.value ? cursor.value : -1}
      onChoose={walkTo}
      row={row}
    />
  );
}

/** The same step at a glance: each pair that the callback receives, and how many times. */
function Pairs() {
  const pairs = new Map<string, { first: number; times: number }>();
  for (const [first, { kind, subjects }] of steps.value.entries()) {
    if (kind !== "near" || pairs.size >= MOST_PAIRS) continue;
    const names = subjects
      .map((id) => directory.value.names.get(id))
      .sort()
      .join(" – ");
    pairs.set(names, { first: pairs.get(names)?.first ?? first, times: (pairs.get(names)?.times ?? 0) + 1 });
  }
  return (
    <ul class="pairs scroll padded" aria-label={t("walk.pairList")}>
      {[...pairs]
        .sort(([a], [b]) => a.localeCompare(b))
        .map(([names, { first, times }]) => (
          <li key={names}>
            <Button
              class={`outlined ${times > 1 ? "warn" : ""}`}
              label={times > 1 ? `${names} × ${times}` : names}
              pressed={first === cursor.value}
              onClick={() => walkTo(first)}
            />
          </li>
        ))}
    </ul>
  );
}

function Listing() {
  const block = useRef<HTMLPreElement>(null);
  const line = walkStep.value?.line;
  useLayoutEffect(() => {
    const marked = block.current?.querySelector("mark");
    if (marked) block.current?.scrollTo({ top: marked.offsetTop - block.current.clientHeight / 2 });
  });
  // A script's callback has no strategy, and the recursive listing has every line that it can reach.
  const strategy = layout.value?.usesNearCallback ? "recursive" : (scene.value.world?.strategy ?? "once");
  return (
    <div class="listing">
      <Segments
        label={t("walk.language")}
        options={["C", "JS"]}
        value={language.value}
        nameOf={(name) => name}
        onChange={(name) => {
          language.value = name;
        }}
      />
      <pre ref={block} {...{ tabIndex: 0 }}>
        {listing(language.value, strategy).map(({ text, line: own }) =>
          own && own === line ? <mark key={text}>{`${text}\n`}</mark> : `${text}\n`,
        )}
      </pre>
    </div>
  );
}

export function StrategySelect() {
  if (layout.value?.usesNearCallback) return <span class="hint">{t("walk.byScript")}</span>;
  return (
    <Select
      label={nameOfField("strategy")}
      options={STRATEGIES}
      value={scene.value.world?.strategy ?? "once"}
      nameOf={(strategy) => `${nameOfField("strategy")}: ${nameOfOption(strategy)}`}
      onChange={(strategy) => attempt(() => commit(withValues(scene.value, [["world", "strategy"], strategy])))}
    />
  );
}

export function WalkPanel() {
  const recorded = trace.value;
  const jump = (phase: string) => {
    const matches = steps.value.flatMap((step, i) => (step.phase === phase ? [i] : []));
    if (matches.length > 0) walkTo(matches.find((i) => i > cursor.value) ?? matches[0]);
  };
  return (
    <>
      <div class="bar wrap">
        <StrategySelect />
        <Segments
          label={t("walk.views")}
          options={["calls", "pairs"]}
          value={view.value}
          nameOf={(name) => t(`walk.view.${name}`)}
          onChange={(name) => {
            view.value = name;
          }}
        />
        <Button
          label={t("walk.previous")}
          icon={ChevronLeft}
          class="outlined"
          shortcut="["
          onClick={() => walkTo(cursor.value - 1)}
        />
        <Button
          label={t("walk.next")}
          icon={ChevronRight}
          class="outlined"
          shortcut="]"
          onClick={() => walkTo(cursor.value + 1)}
        />
        <fieldset class="phases" aria-label={t("walk.phases")}>
          {PHASES.map((phase) => (
            <Button
              key={phase}
              label={t(`phase.${phase}`)}
              pressed={walkStep.value?.phase === phase}
              onClick={() => jump(phase)}
            />
          ))}
        </fieldset>
      </div>
      {recorded && recorded.dropped > 0 && <p class="warn">{t("walk.dropped", { count: recorded.dropped })}</p>}
      <div class="split">
        {recorded && steps.value.length > 0 ? (
          view.value === "calls" ? (
            <Calls recorded={recorded} />
          ) : (
            <Pairs />
          )
        ) : (
          <p class="empty">{playing.value ? t("walk.pauseFirst") : ""}</p>
        )}
        <Listing />
      </div>
    </>
  );
}
