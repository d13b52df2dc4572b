import { toTriple } from "../../binding/math.js";
import { formatLength, formatVector, quantity } from "../../viewer/units.js";
import { type ContactPoint, contactsOf, inspectionOf } from "../readings.js";
import { marking, type PanelProps, Rows } from "./rows.js";

const newtons = (force: number): string => quantity(Number(force.toFixed(2)), "N");

/** The fields of each dContactGeom between two geoms, under their C names. */
function Points({ t, player, pair }: PanelProps & { pair: readonly string[] }) {
  const points = contactsOf(player, pair[0], pair[1]);
  const row = ({ position, normal, depth, force, sensor }: ContactPoint, i: number) => ({
    text: (
      <span class="fields">
        <b>[{i}]</b>
        <code>pos {formatVector(toTriple(position))}</code>
        <code>normal {formatVector(toTriple(normal))}</code>
        <span>
          <code>depth {formatLength(depth)}</code>{" "}
          <span class="hint">{sensor ? t("sensed") : `${t("force")} ${newtons(force)}`}</span>
        </span>
      </span>
    ),
  });
  return (
    <>
      {points[0] && <p class="hint">{`g1 = ${points[0].geoms[0]}, g2 = ${points[0].geoms[1]}`}</p>}
      <Rows t={t} items={points} row={row} />
    </>
  );
}

export function ContactsPanel(props: PanelProps) {
  const { t, player, settings } = props;
  if (settings.pair) return <Points {...props} pair={settings.pair} />;
  const pairs = new Map<string, ContactPoint[]>();
  for (const contact of contactsOf(player)) {
    const key = JSON.stringify(contact.geoms.toSorted());
    pairs.set(key, [...(pairs.get(key) ?? []), contact]);
  }
  const row = (points: ContactPoint[]) => {
    const force = points[0].sensor ? t("sensed") : newtons(points.reduce((sum, point) => sum + point.force, 0));
    return {
      text: points[0].geoms.join(", "),
      note: `${t("contactCount", { count: points.length })}, ${force}`,
      ...marking(props, points[0].geoms),
    };
  };
  return <Rows t={t} items={[...pairs.values()]} row={row} />;
}

export function WhyPanel({ t, player, settings }: PanelProps) {
  const { why } = inspectionOf(player);
  if (!why) return null;
  const distance = formatLength(Math.abs(why.distance));
  return (
    <>
      <p class="hint">{settings.pair?.join(", ")}</p>
      <p>{t(`reason.${why.reason}`)}</p>
      {Number.isFinite(why.distance) && (
        <p class="hint">{t(why.distance > 0 ? "narrow.gap" : "narrow.overlap", { distance })}</p>
      )}
    </>
  );
}
