import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { readArguments, wholeNumber } from "./arguments.js";
import { InputError, tell } from "./messages.js";

/** The browser keeps the playground's autosave for one address, so the port is the same each time if it can be. */
const USUAL_PORT = 4173;
const LISTEN_FAULTS: Record<string, string> = { EADDRINUSE: "it is in use", EACCES: "you have no permission" };

/** Resolves to the reason if the port cannot be had. */
const listen = (server: Server, port: number): Promise<string | undefined> =>
  once(server.listen(port, "127.0.0.1"), "listening").then(
    () => undefined,
    (error: NodeJS.ErrnoException) => LISTEN_FAULTS[error.code ?? ""] ?? error.message,
  );

export async function serve(args: string[]): Promise<void> {
  const { values, files } = readArguments(args, { port: { type: "string" } });
  if (files.length > 0) throw new InputError(`serve takes no file. Open ${files[0]} from the playground.`);
  const port = values.port === undefined ? USUAL_PORT : wholeNumber("--port", values.port, 0, 65535);
  const site = fileURLToPath(new URL("site", import.meta.url));
  if (!existsSync(join(site, "index.html")))
    throw new InputError(`The playground is missing from ${site}. Build it with npm run build.`);

  const server = createServer(sirv(site, { dev: true, etag: true }));
  let fault = await listen(server, port);
  if (fault && values.port === undefined) {
    tell(`Taking another port than ${port}: ${fault}.`);
    fault = await listen(server, 0);
  }
  if (fault) throw new InputError(`Cannot listen on port ${port}: ${fault}. Choose another with --port.`);
  const address = `http://localhost:${(server.address() as AddressInfo).port}/`;
  process.stdout.write(`The playground is at ${address} (Ctrl+C stops it)\n`);
}
