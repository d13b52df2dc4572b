import type { Reply, Request } from "./protocol.js";

/** The three places where a runner can live. They differ only in how messages get there. */

export type HostMessage = { type: "ready" } | { type: "reply"; reply: Reply } | { type: "crash"; message: string };
type Listener = (message: HostMessage) => void;

export interface Host {
  send(request: Request): void;
  close(): void;
}

export function hostInWorker(workerUrl: string, listen: Listener): Host {
  const worker = new Worker(workerUrl);
  worker.onmessage = ({ data }: MessageEvent<HostMessage>) => listen(data);
  worker.onerror = (event) => listen({ type: "crash", message: event.message ?? "The worker could not be started" });
  return { send: (request) => worker.postMessage(request, request.spare ?? []), close: () => worker.terminate() };
}

/** For pages that may not start a worker. A scene's script must not run here. */
export function hostInPage(listen: Listener): Host {
  let open = true;
  const crash = (error: unknown) => open && listen({ type: "crash", message: String(error) });
  const started = import("./runner.js").then(({ Runner }) => Runner.create());
  started.then(() => open && listen({ type: "ready" }), crash);
  return {
    send: (request) => {
      started
        .then((runner) => open && listen({ type: "reply", reply: runner.handle({ ...request, scripts: false }) }))
        .catch(crash);
    },
    close: () => {
      open = false;
      started.then((runner) => runner.dispose(), crash);
    },
  };
}

/**
 * The frame has an origin of its own, so it has no storage and no way to the page, and its policy lets nothing be
 * fetched. The worker inherits both, cannot navigate as a frame could, and can be ended in the middle of a loop.
 */
const SANDBOX_PAGE = `<!doctype html>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src blob:">
<script>
  onmessage = ({ source: sender, data: source, ports: [port] }) => {
    if (sender !== parent) return;
    onmessage = null;
    const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    worker.onmessage = ({ data }) => port.postMessage(data);
    worker.onerror = (event) => port.postMessage({ type: "crash", message: event.message ?? "The sandbox failed" });
    port.onmessage = ({ data }) => worker.postMessage(data, data.spare ?? []);
  };
</script>`;

/** For scenes with a script, which is somebody else's code. */
export function hostInSandbox(workerUrl: string, listen: Listener): Host {
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-scripts");
  frame.hidden = true;
  frame.srcdoc = SANDBOX_PAGE;
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }: MessageEvent<HostMessage>) => listen(data);
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
  const source = fetch(workerUrl).then((response) => {
    if (!response.ok) throw new Error(`${workerUrl} answered ${response.status}`);
    return response.text();
  });
  Promise.all([source, loaded]).then(
    ([text]) => frame.contentWindow?.postMessage(text, "*", [port2]),
    (error: unknown) => frame.isConnected && listen({ type: "crash", message: String(error) }),
  );
  document.body.append(frame);
  return {
    send: (request) => port1.postMessage(request, request.spare ?? []),
    close: () => {
      port1.close();
      frame.remove();
    },
  };
}
