import { ExternalLink, type LucideIcon, Maximize, Pause, Play, RotateCcw, StepForward } from "lucide-preact";
import { equal } from "../scene/equal.js";
import { formatNumber } from "../viewer/units.js";
import type { Player } from "./player.js";
import type { Settings } from "./settings.js";
import type { Control } from "./sliders.js";
import type { Translate } from "./words.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2];

export function IconButton(props: { label: string; icon: LucideIcon; disabled?: boolean; onClick(): void }) {
  const { label, icon: Icon, disabled, onClick } = props;
  return (
    <button type="button" class="icon" aria-label={label} title={label} disabled={disabled} onClick={onClick}>
      <Icon aria-hidden="true" />
    </button>
  );
}

export function PlayButton({ t, player }: { t: Translate; player: Player | undefined }) {
  const playing = player?.playing;
  return (
    <IconButton
      label={t(playing ? "pause" : "play")}
      icon={playing ? Pause : Play}
      disabled={!player}
      onClick={() => (playing ? player?.pause() : player?.play())}
    />
  );
}

interface TransportProps {
  t: Translate;
  settings: Settings;
  /** Missing until the scene has loaded. */
  player: Player | undefined;
  onSpeed(speed: number): void;
  onFullscreen(): void;
  onPlayground(): void;
}

export function Transport({ t, settings, player, onSpeed, onFullscreen, onPlayground }: TransportProps) {
  const has = (name: Settings["controls"][number]) => settings.controls.includes(name);
  const { step = 0, head = 0, time = 0 } = player?.client.status ?? {};
  const disabled = !player;
  const clock = time.toFixed(2);
  return (
    <div class="transport" part="controls">
      {has("play") && <PlayButton t={t} player={player} />}
      {has("step") && (
        <IconButton label={t("step")} icon={StepForward} disabled={disabled} onClick={() => player?.step(1)} />
      )}
      {has("reset") && (
        <IconButton label={t("reset")} icon={RotateCcw} disabled={disabled} onClick={() => player?.reset()} />
      )}
      {has("timeline") ? (
        <>
          <input
            type="range"
            aria-label={t("timeline")}
            aria-valuetext={t("position", { step, time: clock })}
            disabled={disabled}
            max={player && player.lastStep < Infinity ? player.lastStep : head}
            value={step}
            onInput={({ currentTarget }) => player?.seek(currentTarget.valueAsNumber)}
          />
          <span class="clock" aria-hidden="true">
            {clock} s
          </span>
        </>
      ) : (
        <span class="gap" />
      )}
      {has("speed") && (
        <select
          aria-label={t("speed")}
          title={t("speed")}
          onChange={({ currentTarget }) => onSpeed(Number(currentTarget.value))}
        >
          {[...new Set([...SPEEDS, settings.speed])]
            .sort((a, b) => a - b)
            .map((speed) => (
              <option key={speed} value={speed} selected={speed === settings.speed}>
                {speed}×
              </option>
            ))}
        </select>
      )}
      {has("fullscreen") && document.fullscreenEnabled && (
        <IconButton label={t("fullscreen")} icon={Maximize} onClick={onFullscreen} />
      )}
      {has("playground") && settings.site && (
        <IconButton label={t("playground")} icon={ExternalLink} disabled={disabled} onClick={onPlayground} />
      )}
    </div>
  );
}

function Input({ control, set }: { control: Control; set(value: unknown): void }) {
  const { label, path } = control;
  if (control.kind === "range") {
    const { value, min, max, step, unit } = control;
    const text = `${formatNumber(value ?? Number.NaN)}${unit === "°" ? "" : " "}${unit}`.trim();
    return (
      <label class="slider">
        <span>{label}</span>
        <input
          type="range"
          aria-valuetext={text}
          min={min}
          max={max}
          step={step}
          value={value ?? min}
          onInput={({ currentTarget }) => set(currentTarget.valueAsNumber)}
        />
        <span class="value" aria-hidden="true">
          {text}
        </span>
      </label>
    );
  }
  if (control.kind === "flag") {
    return (
      <label class="check">
        <input type="checkbox" checked={control.value} onChange={() => set(!control.value)} />
        {label}
      </label>
    );
  }
  return (
    <fieldset class="choices" aria-label={label}>
      <span aria-hidden="true">{label}</span>
      <div>
        {control.kind === "bits"
          ? control.bits.map((name, bit) => (
              <label key={name} class="check">
                <input
                  type="checkbox"
                  checked={((control.value >>> bit) & 1) === 1}
                  onChange={() => set((control.value ^ (1 << bit)) >>> 0)}
                />
                {name}
              </label>
            ))
          : control.options.map((option) => (
              <label key={option.label} class="option">
                <input
                  type="radio"
                  name={path}
                  checked={equal(option.value, control.value)}
                  onChange={() => set(option.value)}
                />
                {option.label}
              </label>
            ))}
      </div>
    </fieldset>
  );
}

export function Sliders({ controls, onSet }: { controls: Control[]; onSet(control: Control, value: unknown): void }) {
  return (
    <div class="sliders" part="sliders">
      {controls.map((control) => (
        <div key={control.path} data-path={control.path}>
          <Input control={control} set={(value) => onSet(control, value)} />
        </div>
      ))}
    </div>
  );
}
