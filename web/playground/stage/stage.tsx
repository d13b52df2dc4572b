import { computed } from "@preact/signals";
import { TriangleAlert, X } from "lucide-preact";
import { formatNumber } from "../../viewer/units.js";
import { withValues } from "../editing/structure.js";
import { describeScene } from "../gallery/scenes.js";
import { t } from "../i18n/index.js";
import { autosaveFailed } from "../state/autosave.js";
import { attempt, commit, scene } from "../state/document.js";
import { dismiss, messages } from "../state/messages.js";
import { atStart, audit, failure, scriptError, status } from "../state/run.js";
import { selectNodes } from "../state/selection.js";
import { chosenPanel, overlays } from "../state/settings.js";
import { Button } from "../ui/button.js";
import { graphics, surface } from "./display.js";
import { Toolbar } from "./toolbar.js";

/** Below this share of real time, the page says that the scene is too heavy. */
const SLOW = 0.85;
const slowRate = computed(() =>
  (status.value?.rate ?? 1) < SLOW ? Math.round(20 * (status.value?.rate ?? 1)) * 5 : undefined,
);

const capped = computed(() => status.value?.capped ?? false);

function Parameters() {
  return (scene.value.parameters ?? []).map(
    ({ name, value, min = Math.min(0, value), max = Math.max(1, value), step }, i) => (
      <label key={name} class="floating parameter">
        <span>{name}</span>
        <input
          type="range"
          min={min}
          max={max}
          step={step ?? (max - min) / 100}
          value={value}
          onInput={({ currentTarget }) =>
            attempt(() =>
              commit(withValues(scene.value, [["parameters", i, "value"], currentTarget.valueAsNumber]), {
                gesture: currentTarget,
              }),
            )
          }
        />
        <span class="numeric">{formatNumber(value)}</span>
      </label>
    ),
  );
}

function Warning({ text, onClick }: { text: string; onClick?(): void }) {
  if (onClick) return <Button class="floating warning" icon={TriangleAlert} text label={text} onClick={onClick} />;
  return (
    <p class="floating warning">
      <TriangleAlert aria-hidden="true" />
      {text}
    </p>
  );
}

function Warnings() {
  const open = (panel: "script" | "why" | "contacts" | "islands") => {
    chosenPanel.value = panel;
  };
  const about = (kind: "duplicates" | "missed") => {
    const [first, ...rest] = audit.value[kind];
    if (!first) return null;
    const text =
      t(`audit.${kind}`, { a: first[0], b: first[1] }) +
      (rest.length > 0 ? ` ${t("audit.more", { count: rest.length })}` : "");
    const examine = () => {
      selectNodes(...first);
      open(kind === "missed" ? "why" : "contacts");
    };
    return <Warning text={text} onClick={examine} />;
  };
  return (
    <div class="warnings" role="status">
      {about("duplicates")}
      {about("missed")}
      {scriptError.value && <Warning text={scriptError.value} onClick={() => open("script")} />}
      {capped.value && <Warning text={t("run.capped")} onClick={() => open("islands")} />}
      {slowRate.value !== undefined && <Warning text={t("run.slow", { percent: Math.max(slowRate.value, 1) })} />}
      {autosaveFailed.value && <Warning text={t("file.notSaved")} />}
    </div>
  );
}

function Legend() {
  return (
    <div class="legend floating">
      <span
        class={`state ${atStart.value ? "start" : ""}`}
        title={t(atStart.value ? "state.startHint" : "state.runningHint")}
      >
        {t(atStart.value ? "state.editingStart" : "state.editingRunning")}
      </span>
      {overlays.value.has("contacts") &&
        (["contact", "normal", "depth"] as const).map((mark) => (
          <span key={mark} class={`key ${mark}`}>
            {t(`contact.${mark}`)}
          </span>
        ))}
    </div>
  );
}

export function Stage() {
  const { description } = describeScene(scene.value);
  const trouble = failure.value ?? (graphics.value === "working" ? undefined : t(`graphics.${graphics.value}`));
  return (
    <section class="stage" aria-label={t("view.stage")}>
      <div
        class="surface-slot"
        role="img"
        aria-label={description ?? t("view.stage")}
        ref={(slot) => {
          if (slot && surface.parentElement !== slot) slot.append(surface);
        }}
      />
      <div class="hud">
        <Toolbar />
        <Warnings />
        <div class="messages">
          {messages.value.map((message) => (
            <div
              key={message.text}
              class={`floating message ${message.tone}`}
              role={message.tone === "error" ? "alert" : "status"}
            >
              <span>{message.text}</span>
              <Button label={t("dismiss")} icon={X} onClick={() => dismiss(message)} />
            </div>
          ))}
        </div>
        <div class="footer">
          <Legend />
          <Parameters />
        </div>
      </div>
      {trouble && (
        <p class="trouble" role="alert">
          {trouble}
        </p>
      )}
    </section>
  );
}
