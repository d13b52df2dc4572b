import { SPACE_TYPES } from "../../binding/space.js";
import { isSpaceDef, type NodeDef } from "../../scene/format.js";
import { spaceColors } from "../../viewer/palette.js";
import { formatCount } from "../../viewer/units.js";
import { inspectionOf } from "../readings.js";
import { marking, type PanelProps, Rows } from "./rows.js";

const MOST_SPACES = 8;

const flatten = (node: NodeDef, level = 0): { node: NodeDef; level: number }[] => [
  { node, level },
  ...(isSpaceDef(node) ? (node.children ?? []).flatMap((child) => flatten(child, level + 1)) : []),
];

export function TreePanel(props: PanelProps) {
  const { t, player, layout } = props;
  const colors = spaceColors(layout.spaces);
  const row = ({ node, level }: ReturnType<typeof flatten>[number]) => {
    const name = node.name as string;
    const traits = [
      node.type,
      isSpaceDef(node)
        ? node.interior === false && t("noInterior")
        : node.type !== "repeat" && !node.body && t("static"),
    ];
    const text = (
      <>
        {isSpaceDef(node) && <i class="swatch" style={{ backgroundColor: colors.get(name) }} />}
        {name}
      </>
    );
    return { text, level, note: traits.filter(Boolean).join(", "), ...marking(props, [name]) };
  };
  return <Rows t={t} items={flatten(player.scene.space)} row={row} />;
}

/** Every kind of space, raced on the members that each space has now. */
export function SpacesPanel({ t, player }: PanelProps) {
  const { spaces } = inspectionOf(player);
  if (!spaces) return <p class="hint">{t("pauseFirst")}</p>;
  return spaces.slice(0, MOST_SPACES).map(({ name, type, members, tests }) => (
    <table key={name} class="bars">
      <caption>
        {name} <span class="hint">{t("members", { count: members })}</span>
      </caption>
      <tbody>
        {SPACE_TYPES.map((kind) => (
          <tr key={kind} aria-current={kind === type}>
            <th scope="row">{kind}</th>
            <td>
              <i style={{ width: `${(100 * tests[kind]) / Math.max(...Object.values(tests), 1)}%` }} />
              {kind === type && <span class="unseen">{t("inUse")}</span>}
            </td>
            <td>{formatCount(tests[kind])}</td>
          </tr>
        ))}
      </tbody>
    </table>
  ));
}
