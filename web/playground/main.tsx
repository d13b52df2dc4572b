import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/stage.css";
import "./styles/panels.css";
import "./styles/sharing.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { hasWasmSimd } from "../binding/support.js";
import { PALETTES } from "../viewer/palette.js";
import { describeScene } from "./gallery/scenes.js";
import { t } from "./i18n/index.js";
import { openFirstScene } from "./share/open.js";
import { App } from "./shell/app.js";
import { listenForKeys } from "./shell/shortcuts.js";
import { startDisplay, viewer } from "./stage/display.js";
import { addMeshFile } from "./state/actions.js";
import { scene } from "./state/document.js";
import { openSceneFile } from "./state/files.js";
import { client } from "./state/run.js";
import { language, projector, theme } from "./state/settings.js";
import { keepWatch } from "./state/watch.js";

function followSettings(): void {
  const page = document.documentElement;
  effect(() => {
    page.lang = language.value;
    page.dataset.theme = theme.value;
    page.classList.toggle("projector", projector.value);
    for (const [name, color] of Object.entries(PALETTES[theme.value])) page.style.setProperty(`--mark-${name}`, color);
  });
  effect(() => {
    document.title = [describeScene(scene.value).title, "Nestbox"].filter(Boolean).join(" – ");
  });
}

function acceptDroppedFiles(): void {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    if (/\.jsonc?$/i.test(files[0].name)) openSceneFile(files[0]);
    else addMeshFile(files, "trimesh");
  });
}

const root = document.getElementById("app") as HTMLElement;
followSettings();
if (hasWasmSimd()) {
  openFirstScene();
  keepWatch();
  startDisplay();
  listenForKeys();
  acceptDroppedFiles();
  render(<App />, root);
  // For the browser's console, the tests and the benchmark. It is not a stable interface.
  Object.assign(window, { playground: { client, viewer, scene } });
} else {
  render(
    <p class="trouble" role="alert">
      {t("run.noSimd")}
    </p>,
    root,
  );
}
