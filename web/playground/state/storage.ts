/** The browser's storage, which may be full, switched off, or throw at the mere mention of it. */

const PREFIX = "nestbox.";

/** "sessionStorage" belongs to one tab, and outlives a reload. */
type Area = "localStorage" | "sessionStorage";

function orElse<Result>(work: () => Result, fallback: Result): Result {
  try {
    return work();
  } catch {
    return fallback;
  }
}

export const storedText = (key: string, area: Area = "localStorage"): string | null =>
  orElse(() => globalThis[area].getItem(PREFIX + key), null);

/** Returns whether the text was stored. */
export const storeText = (key: string, text: string, area: Area = "localStorage"): boolean =>
  orElse(() => {
    globalThis[area].setItem(PREFIX + key, text);
    return true;
  }, false);

export const readStored = (key: string, area?: Area): unknown =>
  orElse(() => JSON.parse(storedText(key, area) ?? "null"), null);

export const store = (key: string, value: unknown, area?: Area): boolean => storeText(key, JSON.stringify(value), area);

export const forget = (key: string): void => orElse(() => localStorage.removeItem(PREFIX + key), undefined);

export const storedKeys = (): string[] =>
  orElse(() => Object.keys(localStorage), []).flatMap((key) =>
    key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [],
  );
