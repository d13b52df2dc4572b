import { X } from "lucide-preact";
import type { ComponentProps } from "preact";
import type { ThemeName } from "../viewer/palette.js";
import { IconButton, PlayButton, Sliders, Transport } from "./controls.js";
import { Panels } from "./panels/index.js";
import type { PanelProps } from "./panels/rows.js";
import type { Language } from "./words.js";

export interface ChromeProps extends ComponentProps<typeof Transport>, ComponentProps<typeof Sliders> {
  language: Language;
  theme: ThemeName;
  /** The element that the viewer draws into. It is not Preact's, so that drawing and rendering leave each other alone. */
  surface: HTMLElement;
  pictured: boolean;
  live: PanelProps | undefined;
  /** Why there is no scene. */
  failure: string | undefined;
  /** What is wrong while the scene runs all the same. A notice can be dismissed. */
  faults: string[];
  notice: string | undefined;
  hint: string | undefined;
  /** For screen readers alone. */
  announcement: string;
  onDismiss(): void;
}

/** All that is around the picture. Every text goes in as text, never as markup. */
export function Chrome(props: ChromeProps) {
  const { t, settings, player, surface, failure, faults, notice, hint } = props;
  const adopt = (slot: HTMLElement | null) => {
    if (slot && surface.parentElement !== slot) slot.append(surface);
  };
  // Whatever moves can be paused, whichever controls the author chose.
  const needsButton =
    !settings.controls.includes("play") && (settings.controls.length === 0 || settings.autoplay || player?.playing);
  const withPanels = settings.panels.length > 0 && !failure;
  return (
    <div class={`frame ${props.theme}`} part="frame" lang={props.language}>
      <div class={`main ${withPanels ? "divided" : ""}`}>
        <div class={`view ${settings.greedy ? "greedy" : ""}`} part="view">
          <div ref={adopt} hidden={failure !== undefined} />
          {!props.pictured && settings.poster && <img class="poster" src={settings.poster} alt="" loading="lazy" />}
          {!player && !failure && <p class="tip">{t("loading")}</p>}
          {hint && (
            <p class="tip" aria-hidden="true">
              {hint}
            </p>
          )}
          {player && needsButton && (
            <div class={`corner ${player.playing ? "quiet" : ""}`} part="play">
              <PlayButton t={t} player={player} />
            </div>
          )}
          <div class="messages" role="alert">
            {failure && (
              <div class="failure">
                <strong>{t("failed")}</strong>
                <p>{failure}</p>
                {settings.alt && <p class="hint">{settings.alt}</p>}
              </div>
            )}
            {faults.map((fault) => (
              <p key={fault} class="fault">
                {fault}
              </p>
            ))}
            {notice && (
              <p class="fault">
                <span>{notice}</span>
                <IconButton label={t("dismiss")} icon={X} onClick={props.onDismiss} />
              </p>
            )}
          </div>
        </div>
        {withPanels && <Panels t={t} settings={settings} live={props.live} />}
      </div>
      {settings.controls.length > 0 && !failure && <Transport {...props} />}
      {props.controls.length > 0 && <Sliders {...props} />}
      <p id="keys" hidden>
        {t("keys")}
      </p>
      <p class="unseen" role="status">
        {props.announcement}
      </p>
    </div>
  );
}
