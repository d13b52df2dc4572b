/** Whether two JSON values are the same, whatever the order of their keys. */
export function equal(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => equal(item, b[i]));
  return changedKeys(a, b).length === 0;
}

/** The keys whose values differ between two objects. */
export function changedKeys(a: object, b: object): string[] {
  if (a === b) return [];
  const [left, right] = [a, b] as Record<string, unknown>[];
  const changed = Object.keys(left).filter((key) => !equal(left[key], right[key]));
  return changed.concat(Object.keys(right).filter((key) => !Object.hasOwn(left, key) && right[key] !== undefined));
}
