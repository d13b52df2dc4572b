import { t } from "../i18n/index.js";
import { layout } from "../state/run.js";
import { pair, pairChoice, selectNodes } from "../state/selection.js";
import { Select } from "./button.js";

/** A longer list is of no use to a person. Any other geom can be picked in the view or the tree. */
const MOST_OPTIONS = 300;

export function PairPicker() {
  const names = (layout.value?.geoms ?? []).slice(0, MOST_OPTIONS).map((geom) => geom.name);
  const choose = (side: number, name: string) => {
    const [a, b] = pairChoice.value;
    pairChoice.value = side === 0 ? [name || undefined, b] : [a, name || undefined];
    if (pair.value) selectNodes(...pair.value);
  };
  return (
    <>
      {pairChoice.value.map((name, side) => (
        <Select
          key={side}
          label={t(side === 0 ? "pair.first" : "pair.second")}
          options={[...new Set(["", ...names, ...(pair.value ?? [])])]}
          value={name !== undefined && (names.includes(name) || pair.value) ? name : ""}
          nameOf={(option) => option || t("pair.choose")}
          onChange={(option) => choose(side, option)}
        />
      ))}
    </>
  );
}
