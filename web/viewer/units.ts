/** A number to four significant digits, without the noise of a 32-bit float near zero. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  if (size < 5e-7) return "0";
  return String(
    Number(size >= 1000 ? value.toFixed(0) : size < 0.01 ? value.toFixed(6) : value.toPrecision(4)),
  ).replace("-", "−");
}

export const quantity = (value: number, unit: string): string => `${formatNumber(value)} ${unit}`;

export const formatVector = (values: ArrayLike<number>, unit = ""): string =>
  `(${Array.from(values, (value) => formatNumber(Number(value.toFixed(3)))).join(", ")}) ${unit}`.trim();

export const formatLength = (metres: number): string =>
  Math.abs(metres) < 0.1 ? quantity(Number((metres * 1000).toFixed(3)), "mm") : quantity(metres, "m");

export const formatCount = (count: number): string => count.toLocaleString("en");
