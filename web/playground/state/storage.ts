/** localStorage, which may be full, switched off, or throw at the mere mention of it. */

export function readStored(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(`nestbox.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** Returns whether the value was stored. */
export function store(key: string, value: unknown): boolean {
  try {
    localStorage.setItem(`nestbox.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
