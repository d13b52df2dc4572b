import { REASONS } from "../../binding/records.js";
import { equal } from "../../scene/equal.js";
import { formatLength } from "../../viewer/units.js";
import { t } from "../i18n/index.js";
import { currentView, layout } from "../state/run.js";
import { pair } from "../state/selection.js";
import { PairPicker } from "../ui/pair-picker.js";
import { StrategySelect } from "../walk/panel.js";

/** The questions that the engine asks, in its order. The last reason is no question: it is what is left. */
const GATES = REASONS.filter((reason) => reason !== "touching");

function Answer() {
  const explanation = currentView()?.explanation;
  if (!pair.value) return <p class="empty">{t("pair.needed")}</p>;
  if (!explanation || !equal(explanation.pair, pair.value)) return null;
  const { reason, culprits, distance, visits } = explanation;
  const [a, b] = pair.value;
  const words = {
    a,
    b,
    culprit: culprits[0] ?? "",
    other: culprits[1] ?? "",
    distance: formatLength(Math.abs(distance)),
  };
  const stop = REASONS.indexOf(reason);
  return (
    <div class="split">
      <div class="padded answer" data-testid="why" data-reason={reason}>
        <h3>{t(`reason.${reason}`)}</h3>
        <p>{t(`because.${reason}`, words)}</p>
        {Number.isFinite(distance) && <p class="hint">{t(distance > 0 ? "why.apart" : "why.overlap", words)}</p>}
        {visits > 1 && <p class="warn">{t("why.visits", { visits })}</p>}
        {layout.value?.usesNearCallback && <p class="warn">{t("why.script")}</p>}
      </div>
      <ol class="gates padded" aria-label={t("why.checks")}>
        {GATES.map((gate, i) => (
          <li key={gate} class={i < stop ? "passed" : i === stop ? "failed" : ""}>
            <span class="verdict">{i < stop ? "✓" : i === stop ? "✕" : "·"}</span> {t(`gate.${gate}`)}
          </li>
        ))}
      </ol>
    </div>
  );
}

export function WhyPanel() {
  return (
    <>
      <div class="bar wrap">
        <PairPicker />
        <span class="grow" />
        <StrategySelect />
      </div>
      <Answer />
    </>
  );
}
