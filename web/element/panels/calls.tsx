import { ContactFlag } from "../../binding/records.js";
import { type WalkStep, walkSteps } from "../../viewer/walk.js";
import { inspectionOf, nameOf, traceOf } from "../readings.js";
import { marking, type PanelProps, type Row, Rows } from "./rows.js";

const CALLS = ["spaceCollide", "spaceCollide2", "near", "collide", "contactJoint", "integrate", "sweep", "groupEmpty"];

function Audit({ t, player: { audit } }: PanelProps) {
  return (["duplicates", "missed"] as const).flatMap((kind) =>
    audit[kind].slice(0, 3).map(([a, b]) => (
      <p key={kind + a + b} class="warn">
        {t(kind, { a, b })}
      </p>
    )),
  );
}

export function CallsPanel(props: PanelProps) {
  const { t, layout, view, player } = props;
  const trace = traceOf(view);
  if (!trace) return <p class="hint">{t("pauseFirst")}</p>;
  const describe = ({ kind, record, end, count = 0 }: WalkStep, names: string[]): [string, string?, boolean?] => {
    const { flags, values } = trace.at(record);
    const call = (name: string) => `${name}(${names.join(", ")})`;
    switch (kind) {
      case "near":
        return [call("near"), flags === 0 ? "" : t("skipped")];
      case "collide": {
        const again = (flags & ContactFlag.duplicate) !== 0;
        return [call("dCollide"), t("contactCount", { count }) + (again ? `, ${t("twice")}` : ""), again];
      }
      case "contactJoint":
        return [`dJointCreateContact × ${count}`];
      case "integrate":
        return [player.scene.world?.solver === "exact" ? "dWorldStep" : "dWorldQuickStep"];
      case "sweep":
        return [call(t("sweep")), t("swept", { percent: Math.round(100 * values[6]) })];
      case "groupEmpty":
        return ["dJointGroupEmpty", t("jointCount", { count: values[0] })];
      default: {
        const pairs = end === undefined ? 0 : trace.at(end).values[1];
        return [call(kind === "spaceCollide" ? "dSpaceCollide" : "dSpaceCollide2"), t("pairCount", { count: pairs })];
      }
    }
  };
  const row = (step: WalkStep): Row => {
    const names = step.subjects.map((id) => nameOf(layout, id));
    const [call, note, warns] = describe(step, names);
    const marks = names.length > 0 && step.kind !== "contactJoint" && marking(props, names);
    return { text: <code>{call}</code>, note, warns, level: step.depth, ...marks };
  };
  const steps = walkSteps(trace, false).filter(({ kind }) => CALLS.includes(kind));
  return (
    <>
      <Audit {...props} />
      <Rows t={t} items={steps} row={row} />
    </>
  );
}

/** Each pair in the order of the callback's arguments, and how often it came. */
export function PairsPanel(props: PanelProps) {
  const { t, player } = props;
  const { pairs } = inspectionOf(player);
  if (!pairs) return <p class="hint">{t("pauseFirst")}</p>;
  const counted = new Map<string, { pair: readonly string[]; times: number }>();
  for (const pair of pairs) {
    const key = JSON.stringify(pair.toSorted());
    counted.set(key, { pair: counted.get(key)?.pair ?? pair, times: (counted.get(key)?.times ?? 0) + 1 });
  }
  return (
    <>
      <Audit {...props} />
      <Rows
        t={t}
        items={[...counted.values()]}
        row={({ pair, times }) => ({
          text: <code>{pair.join(", ")}</code>,
          note: times > 1 ? `× ${times}` : "",
          warns: true,
          ...marking(props, pair),
        })}
      />
    </>
  );
}
