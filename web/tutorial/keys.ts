/** Drawstuff hands a program each printable ASCII character, and keeps Ctrl+P and Ctrl+O for itself. */

export interface KeyActions {
  press(key: number): void;
  togglePause(): void;
  step(): void;
}

/** An input method that was left on types full-width letters, which are the same keys. */
const keysIn = (text: string): number[] =>
  (text.normalize("NFKC").match(/[ -~]/g) ?? []).map((key) => key.charCodeAt(0));

/** `field` is there for touch screens, whose keyboard appears only for a field and sends no key events. */
export function listenForKeys(field: HTMLInputElement, actions: KeyActions): void {
  const empty = () => {
    for (const key of keysIn(field.value)) actions.press(key);
    field.value = "";
  };
  field.addEventListener("input", (event) => (event as InputEvent).isComposing || empty());
  field.addEventListener("compositionend", empty);

  addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, target } = event;
    const shortcut = ctrlKey && !event.getModifierState("AltGraph");
    const pressesControl = key === " " && (target as Element).matches("button, input");
    if (shortcut && key === "p") actions.togglePause();
    else if (shortcut && key === "o") actions.step();
    else if (shortcut || metaKey || target === field || pressesControl || !/^[ -~]$/.test(key)) return;
    else actions.press(key.charCodeAt(0));
    event.preventDefault();
  });
}
