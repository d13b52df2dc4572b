/** Whether a key belongs to an input method. Safari sends the Enter that accepts a word with the code 229. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

const NOT_TYPED = ["checkbox", "radio", "range", "color", "button"];

/** Whether keys at this element make text, or choose from a list by it. */
export function takesText(target: EventTarget | null): boolean {
  if (target instanceof HTMLInputElement) return !NOT_TYPED.includes(target.type);
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("textarea, select"));
}
