/** The entry of the worker that hosts a runner. It is also started from text, inside the script sandbox. */
import type { HostMessage } from "./hosts.js";
import { buffersOf, type Request } from "./protocol.js";
import { Runner } from "./runner.js";

const post = self.postMessage.bind(self) as (message: HostMessage, transfer?: Transferable[]) => void;
const crash = (error: unknown) =>
  post({ type: "crash", message: error instanceof Error ? error.message : String(error) });

Runner.create().then((runner) => {
  self.addEventListener("message", ({ data }: MessageEvent<Request>) => {
    try {
      const reply = runner.handle(data);
      post({ type: "reply", reply }, buffersOf(reply));
    } catch (error) {
      crash(error);
    }
  });
  post({ type: "ready" });
}, crash);
