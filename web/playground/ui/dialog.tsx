import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n/index.js";
import { dialog } from "../state/settings.js";
import { Button } from "./button.js";

export function closeDialog(): void {
  dialog.value = undefined;
}

export function Dialog({ title, narrow, children }: { title: string; narrow?: boolean; children: ComponentChildren }) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const modal = element.current as HTMLDialogElement;
    modal.setAttribute("closedby", "any");
    modal.showModal();
  }, []);
  return (
    <dialog ref={element} class={narrow ? "narrow" : undefined} aria-label={title} onClose={closeDialog}>
      <div class="dialog-head">
        <h2>{title}</h2>
        <Button label={t("close")} icon={X} onClick={() => element.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}
