import { Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-preact";
import { useState } from "preact/hooks";
import { DEFAULT_LIMITS } from "../../runner/timeline.js";
import { t } from "../i18n/index.js";
import { reset } from "../state/document.js";
import { playing, seek, setPlaying, setSpeed, speed, status, stepBack, stepForward } from "../state/run.js";
import { Button, Select } from "../ui/button.js";

const SPEEDS = ["2", "1", "0.5", "0.25", "0.1", "0.02"];
const megabytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(0);

function Timeline() {
  const { step = 0, head = 0, time = 0, hash = 0, historyBytes = 0, seeking } = status.value ?? {};
  // The thumb stays under the pointer while the runner replays towards it.
  const [held, setHeld] = useState<number | undefined>(undefined);
  const onInput = (to: number) => {
    setHeld(to);
    seek(to);
  };
  if (held !== undefined && (playing.value || (!seeking && held === step))) setHeld(undefined);
  return (
    <>
      <input
        type="range"
        class="grow"
        aria-label={t("transport.timeline")}
        title={t("transport.history", { used: megabytes(historyBytes), budget: megabytes(DEFAULT_LIMITS.bytes) })}
        min={0}
        max={head}
        value={held ?? step}
        disabled={head === 0}
        onPointerDown={() => setPlaying(false)}
        onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
        onBlur={() => setHeld(undefined)}
      />
      <span class="clock numeric">
        <span>{time.toFixed(2)} s</span>
        <span class="hint" data-testid="step">
          {t("transport.stepNumber", { step })}
        </span>
        <span class="hint hash" data-testid="hash" title={t("transport.hash")}>
          {hash.toString(16).padStart(8, "0")}
        </span>
      </span>
    </>
  );
}

export function Transport() {
  return (
    <section class="transport bar" aria-label={t("transport.title")}>
      <Button label={t("transport.reset")} icon={RotateCcw} shortcut="0" onClick={reset} />
      <Button label={t("transport.back")} icon={StepBack} shortcut="," onClick={stepBack} />
      <Button
        label={t(playing.value ? "transport.pause" : "transport.play")}
        icon={playing.value ? Pause : Play}
        class="primary"
        shortcut="Space"
        onClick={() => setPlaying(!playing.value)}
      />
      <Button label={t("transport.step")} icon={StepForward} shortcut="." onClick={stepForward} />
      <Timeline />
      <Select
        label={t("transport.speed")}
        options={SPEEDS}
        value={String(speed.value)}
        nameOf={(value) => `${value}×`}
        onChange={(value) => setSpeed(Number(value))}
      />
    </section>
  );
}
