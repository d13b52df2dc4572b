import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Overlay } from "../../viewer/overlays.js";
import type { ThemeName } from "../../viewer/palette.js";
import { readStored, store } from "./storage.js";

function media(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => {
    matches.value = list.matches;
  });
  return matches;
}

/** A choice that outlives the page. It is undefined until the user makes it. */
function remembered<Value extends string>(key: string, options: readonly Value[]): Signal<Value | undefined> {
  const stored = readStored(key) as Value;
  const choice = signal(options.includes(stored) ? stored : undefined);
  choice.subscribe((value) => value !== undefined && store(key, value));
  return choice;
}

export const isPhone = media("(max-width: 860px)");
export const reducedMotion = media("(prefers-reduced-motion: reduce)");
const prefersDark = media("(prefers-color-scheme: dark)");

export const chosenTheme = remembered<ThemeName>("theme", ["light", "dark"]);
export const theme = computed<ThemeName>(() => chosenTheme.value ?? (prefersDark.value ? "dark" : "light"));

export type Language = "en" | "ja";
export const chosenLanguage = remembered<Language>("language", ["en", "ja"]);
export const language = computed<Language>(
  () => chosenLanguage.value ?? (navigator.language.startsWith("ja") ? "ja" : "en"),
);

export const projector = signal(false);
export const DEFAULT_OVERLAYS: readonly Overlay[] = ["contacts", "bounds", "joints", "names"];
export const overlays = signal<ReadonlySet<Overlay>>(new Set(DEFAULT_OVERLAYS));

export function setOverlay(overlay: Overlay, on: boolean): void {
  const others = [...overlays.value].filter((each) => each !== overlay);
  overlays.value = new Set(on ? [...others, overlay] : others);
}

export const TOOLS = ["hand", "move", "rotate", "resize", "velocity", "throw"] as const;
export type Tool = (typeof TOOLS)[number];
export const tool = signal<Tool>("hand");
export const snapping = signal(true);

export const PANELS = ["walk", "narrow", "contacts", "why", "spaces", "islands", "plots", "script", "json"] as const;
/** On a phone the hierarchy and the inspector are panels too. */
export type Panel = (typeof PANELS)[number] | "tree" | "inspector";
export const chosenPanel = signal<Panel | undefined>(isPhone.value ? "tree" : "walk");
export const panel = computed(() => {
  const chosen = chosenPanel.value;
  return !isPhone.value && (chosen === "tree" || chosen === "inspector") ? "walk" : chosen;
});

export const dialog = signal<"gallery" | "help" | "share" | undefined>(undefined);
