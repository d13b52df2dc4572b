import { effect } from "@preact/signals";
import { client, wantsHistory } from "./run.js";
import { samples } from "./samples.js";
import { breakOn, pair, selectedBody } from "./selection.js";
import { overlays, panel } from "./settings.js";

/** Asks the runner for what the open panel and the overlays need, and for nothing else. */
export function keepWatch(): void {
  let plotted: { body?: string; pair?: string } = {};
  effect(() => {
    const open = panel.value;
    const plotting = open === "plots";
    const now = plotting ? { body: selectedBody.value, pair: JSON.stringify(pair.value) } : {};
    if (now.body !== plotted.body) samples.forget(["x", "y", "z", "speed"]);
    if (now.pair !== plotted.pair) samples.forget(["normalForce", "frictionForce"]);
    plotted = now;
    client.watch = {
      trace: open === "walk" || open === "narrow" || open === "contacts" || open === "spaces" || open === "script",
      focus: open === "narrow" ? pair.value : undefined,
      explain: open === "why" ? pair.value : undefined,
      costs: open === "spaces",
      cells: open === "spaces" || overlays.value.has("cells"),
      islands: open === "islands",
      islandOf: open === "islands" ? selectedBody.value : undefined,
      body: now.body,
      pair: plotting ? pair.value : undefined,
      breakOn: breakOn.value,
      history: wantsHistory.value,
    };
  });
}
