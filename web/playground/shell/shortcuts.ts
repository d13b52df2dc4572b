import { scriptOf } from "../../scene/format.js";
import type { Key } from "../i18n/index.js";
import { stepNarrow } from "../narrow/model.js";
import { frameSelection } from "../stage/display.js";
import { duplicateSelected, removeSelected } from "../state/actions.js";
import { redo, reset, scene, undo } from "../state/document.js";
import { chooseFiles, openSceneFile, SCENE_FILES, saveScene } from "../state/files.js";
import { command, playing, setPlaying, stepBack, stepForward } from "../state/run.js";
import { select } from "../state/selection.js";
import { chosenPanel, dialog, panel, projector, TOOLS, tool } from "../state/settings.js";
import { startRenaming } from "../tree/tree.js";
import { isComposing, takesText } from "../ui/keys.js";
import { cursor, walkTo } from "../walk/cursor.js";

export const openFile = (): void => chooseFiles(SCENE_FILES, ([file]) => openSceneFile(file));

function walk(by: number): void {
  if (panel.value === "narrow") stepNarrow(by);
  else {
    chosenPanel.value = "walk";
    walkTo(cursor.value + by);
  }
}

function letGo(): void {
  cursor.value = -1;
  select([]);
}

const set =
  <Value>(target: { value: Value }, value: () => Value) =>
  () => {
    target.value = value();
  };

/** The help sheet is made from this list, and shows the first keys of each. Ctrl stands for ⌘ too. */
export const SHORTCUTS: { keys: string[]; label: Key; run(): void }[] = [
  { keys: ["Space"], label: "help.playPause", run: () => setPlaying(!playing.value) },
  { keys: ["."], label: "transport.step", run: stepForward },
  { keys: [","], label: "transport.back", run: stepBack },
  { keys: ["0"], label: "transport.reset", run: reset },
  { keys: ["]"], label: "help.walkOn", run: () => walk(1) },
  { keys: ["["], label: "help.walkBack", run: () => walk(-1) },
  ...TOOLS.map((each, i) => ({ keys: [`${i + 1}`], label: `tool.${each}` as const, run: set(tool, () => each) })),
  { keys: ["F"], label: "view.frame", run: frameSelection },
  { keys: ["P"], label: "header.projector", run: set(projector, () => !projector.value) },
  { keys: ["F2"], label: "tree.rename", run: startRenaming },
  { keys: ["Delete", "Backspace"], label: "tree.delete", run: removeSelected },
  { keys: ["Ctrl+D"], label: "tree.duplicate", run: duplicateSelected },
  { keys: ["Escape"], label: "help.deselect", run: letGo },
  { keys: ["Ctrl+Z"], label: "header.undo", run: undo },
  { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], label: "header.redo", run: redo },
  { keys: ["Ctrl+O"], label: "file.open", run: openFile },
  { keys: ["Ctrl+S"], label: "file.save", run: saveScene },
  { keys: ["?"], label: "help.title", run: set(dialog, () => "help" as const) },
];

function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const base = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${base}` : base;
}

/** A key is logged like any other input, and so ends a replay. Only scripts that look at keys get them. */
const scriptWantsKeys = (): boolean => /\bkeys?\b/.test(scriptOf(scene.value));

export function listenForKeys(): void {
  const held = new Set<string>();
  const release = (code: string) => held.delete(code) && command({ type: "key", code, down: false });

  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || isComposing(event) || dialog.value) return;
    const name = nameOf(event);
    const target = event.target as Element;
    if (takesText(target) && name !== "Ctrl+S") return;
    if (name === "Space" && target.matches("button, summary, input[type=checkbox]")) return;
    const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(name));
    const steers =
      (target.matches("input") ? /^(Key|Digit)/ : /^(Key|Digit|Arrow)/).test(event.code) && !name.startsWith("Ctrl");
    if (shortcut) {
      if (takesText(target)) (target as HTMLElement).blur();
      shortcut.run();
    } else if (steers && scriptWantsKeys()) {
      if (!held.has(event.code)) command({ type: "key", code: event.code, down: true });
      held.add(event.code);
    } else return;
    event.preventDefault();
  });
  addEventListener("keyup", ({ code }) => release(code));
  addEventListener("blur", () => [...held].forEach(release));
}
