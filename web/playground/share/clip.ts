import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Output,
  QUALITY_VERY_HIGH,
  WebMOutputFormat,
} from "mediabunny";
import type { Viewer } from "../../viewer/viewer.js";
import { t } from "../i18n/index.js";
import { withoutDrawing } from "../stage/display.js";
import { download, fileStem } from "../state/files.js";
import { client, nextReply, seek, speed } from "../state/run.js";
import { paint } from "./picture.js";

const FRAME_RATE = 30;

export interface ClipOptions {
  /** The step of the first frame. */
  from: number;
  seconds: number;
  signal: AbortSignal;
  onProgress(share: number): void;
}

/** Has the runner go to a step, and returns false if it cannot get there. */
async function reach(step: number): Promise<boolean> {
  if (client.status?.step !== step) client.send({ type: "seek", step, beyond: true });
  while (!client.settled) {
    const reply = nextReply();
    client.tick(performance.now());
    await reply;
  }
  return client.status?.step === step;
}

/**
 * Records at the playback speed. Each frame is simulated and drawn in its own time, so the clip is smooth however slow
 * the computer or heavy the scene. The timeline is then put back where it was.
 */
export async function exportClip(
  viewer: Viewer,
  canvas: HTMLCanvasElement,
  { from, seconds, signal, onProgress }: ClipOptions,
): Promise<void> {
  const codec = await getFirstEncodableVideoCodec(["vp9", "vp8", "av1"], {
    width: canvas.width,
    height: canvas.height,
  });
  if (!codec) throw new Error(t("export.noVideo"));
  const output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  const source = new CanvasSource(canvas, { codec, bitrate: QUALITY_VERY_HIGH });
  output.addVideoTrack(source, { frameRate: FRAME_RATE });
  const home = client.status?.step ?? 0;
  const frames = seconds * FRAME_RATE;
  try {
    await output.start();
    await withoutDrawing(async () => {
      for (let frame = 0, at = from; frame < frames && !signal.aborted; frame++) {
        const step = Math.floor(at + 1e-6);
        const arrived = await reach(step);
        const { layout, view } = client;
        if (!arrived || !layout || !view) throw new Error(t("export.clipStopped", { step: client.status?.step ?? 0 }));
        viewer.prepare({ layout, view, step, fraction: Math.max(at - step, 0) });
        paint(viewer, canvas);
        await source.add(frame / FRAME_RATE, 1 / FRAME_RATE);
        onProgress((frame + 1) / frames);
        at += speed.value / (FRAME_RATE * layout.timestep);
      }
    });
    if (signal.aborted) return;
    await output.finalize();
    download(`${fileStem()}.webm`, output.target.buffer as ArrayBuffer, "video/webm");
  } finally {
    if (output.state === "started") await output.cancel();
    seek(home);
  }
}
