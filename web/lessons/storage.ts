/** What the reader has done and chosen. Storage may be full or forbidden, and the lessons work without it. */

const PREFIX = "nestbox.lessons.";
const TASK = `${PREFIX}task.`;

function attempt<Result>(work: (storage: Storage) => Result): Result | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}

/** Returns whether it was kept. */
function keep(key: string, value: string): boolean {
  attempt((storage) => storage.setItem(key, value));
  return attempt((storage) => storage.getItem(key)) === value;
}

/** Each task has its own key, so that two tabs cannot undo each other's. */
export const markDone = (task: string): boolean => keep(TASK + task, "done");
export const isDone = (task: string): boolean => attempt((storage) => storage.getItem(TASK + task)) === "done";

export function forget(tasks: string[]): void {
  for (const task of tasks) attempt((storage) => storage.removeItem(TASK + task));
}

export const chosenCode = (): string | undefined => attempt((storage) => storage.getItem(`${PREFIX}code`)) ?? undefined;
export const chooseCode = (name: string): boolean => keep(`${PREFIX}code`, name);
