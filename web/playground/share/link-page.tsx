import { useLayoutEffect, useState } from "preact/hooks";
import { MOST_LINK_STEPS } from "../../share/contents.js";
import { POSTABLE_LENGTH } from "../../share/link.js";
import { t } from "../i18n/index.js";
import { scene } from "../state/document.js";
import { history, status, wantsHistory } from "../state/run.js";
import { language } from "../state/settings.js";
import { Check } from "../ui/button.js";
import { linkTo, site } from "./links.js";
import { Copyable, FileOffer, useLink } from "./parts.js";
import { cameraAndOverlays, selectionAndPanel } from "./view.js";

/** `wasPaused` is taken as a sign that this very step is what the user wants to show. */
export function LinkPage({ wasPaused }: { wasPaused: boolean }) {
  const step = history.value?.step ?? status.value?.step ?? 0;
  const [withCamera, setWithCamera] = useState(true);
  const [withSelection, setWithSelection] = useState(wasPaused);
  const [wantsStep, setWantsStep] = useState(wasPaused && step > 0);
  useLayoutEffect(() => {
    wantsHistory.value = wantsStep;
    return () => {
      wantsHistory.value = false;
      history.value = undefined;
    };
  }, [wantsStep]);
  const tooLate = wantsStep && step > MOST_LINK_STEPS;
  const run = wantsStep ? history.value : undefined;
  const { link, fault } = useLink(() => {
    if (tooLate || (wantsStep && !run)) return undefined;
    const view = { ...(withCamera && cameraAndOverlays(scene.value)), ...(withSelection && selectionAndPanel()) };
    return linkTo(site(), scene.value, view, run);
  }, [scene.value, run, wantsStep, withCamera, withSelection]);
  const [length, most] = [link?.length ?? 0, POSTABLE_LENGTH].map((count) => count.toLocaleString(language.value));
  return (
    <>
      <p>{t("share.linkAbout")}</p>
      <Check label={t("share.withCamera")} checked={withCamera} onChange={setWithCamera} />
      <Check label={t("share.withSelection")} checked={withSelection} onChange={setWithSelection} />
      <Check label={t("share.withStep", { step })} checked={wantsStep} onChange={setWantsStep} />
      <Copyable label={t("share.link")} action={t("share.copyLink")} text={link} rows={3}>
        {link && <span class="hint numeric">{t("share.length", { length })}</span>}
      </Copyable>
      <FileOffer
        reasons={[
          fault,
          tooLate && t("share.tooLate", { most: MOST_LINK_STEPS.toLocaleString(language.value) }),
          (link?.length ?? 0) > POSTABLE_LENGTH && t("share.long", { length, most }),
        ]}
      />
    </>
  );
}
