import type { IslandOutcome } from "../../binding/records.js";
import { t } from "../i18n/index.js";

/** A percentage of the bodies' size. A fixed number of decimals keeps a column of them in line. */
export const formatError = (error: number): string => `${(100 * error).toFixed(2)}%`;

export function describeOutcome({ method, substeps, error, capped }: IslandOutcome): string {
  const outcome = t("islands.outcome", { method: t(`method.${method}`), substeps, error: formatError(error) });
  return capped ? `${outcome} · ${t("islands.capped")}` : outcome;
}
