import { language } from "../state/settings.js";
import { ENGLISH } from "./en.js";
import { JAPANESE } from "./ja.js";

export type Key = keyof typeof ENGLISH;

/** The text for a key in the page's language. `{name}` takes a value, and `{name|one|many}` the word that suits it. */
export function t(key: Key, values: Record<string, string | number> = {}): string {
  const text = (language.value === "ja" ? JAPANESE : ENGLISH)[key];
  return text.replace(/\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g, (_, name: string, one?: string, many?: string) =>
    one === undefined ? String(values[name]) : values[name] === 1 ? one : (many as string),
  );
}

const orItself = (key: string, word: string): string => (Object.hasOwn(ENGLISH, key) ? t(key as Key) : word);

/** A key of the scene format. ODE's own names, such as mu and soft_erp, are left as its manual has them. */
export function nameOfField(key: string): string {
  const [, stem, number] = /^(anchor|axis|frame|limit|motor|radius)(\d)$/.exec(key) ?? [];
  return stem ? `${nameOfField(stem)} ${number}` : orItself(`field.${key}`, key);
}

export const nameOfOption = (option: string): string => orItself(`option.${option}`, option);
