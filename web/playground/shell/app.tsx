import { Gallery } from "../gallery/gallery.js";
import { Inspector } from "../inspector/inspector.js";
import { ShareDialog } from "../share/dialog.js";
import { Stage } from "../stage/stage.js";
import { Transport } from "../stage/transport.js";
import { dialog, isPhone, projector } from "../state/settings.js";
import { Tree } from "../tree/tree.js";
import { Dock } from "./dock.js";
import { Header } from "./header.js";
import { Help } from "./help.js";

export function App() {
  return (
    <>
      <Header />
      <main>
        {!isPhone.value && <Tree />}
        <div class="middle">
          <Stage />
          <Transport />
          <Dock />
        </div>
        {!isPhone.value && !projector.value && <Inspector />}
      </main>
      {dialog.value === "gallery" && <Gallery />}
      {dialog.value === "share" && <ShareDialog />}
      {dialog.value === "help" && <Help />}
    </>
  );
}
