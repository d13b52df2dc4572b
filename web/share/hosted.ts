import { LIMITS } from "../scene/limits.js";

export type HostedFault = "address" | "unreachable" | "status" | "page" | "tooBig";

/** A scene file that cannot be fetched. The message is in English; an interface can word its own from `reason`. */
export class HostedError extends Error {
  override name = "HostedError";
  readonly reason: HostedFault;
  /** The status that the host answered, or the limit in MB. */
  readonly figure: number;

  constructor(reason: HostedFault, message: string, figure = 0) {
    super(message);
    this.reason = reason;
    this.figure = figure;
  }
}

/** Fetches the file of `?src=`, and stops reading as soon as it is over the limit. */
export async function fetchHosted(src: string, base: string): Promise<Uint8Array> {
  const url = URL.canParse(src, base) ? new URL(src, base) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:")
    throw new HostedError("address", "The address must start with https:// or http://, or be relative to this page.");
  const unreachable = (): never => {
    throw new HostedError("unreachable", "Its host cannot be reached, or does not let other sites read it (CORS).");
  };
  const response = await fetch(url, { cache: "no-cache" }).catch(unreachable);
  if (!response.ok) throw new HostedError("status", `Its host answered ${response.status}.`, response.status);
  const reader = response.body?.getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; reader; ) {
    const { value } = await reader.read().catch(unreachable);
    if (!value) break;
    parts.push(value);
    size += value.length;
    if (size > LIMITS.fileBytes) {
      await reader.cancel();
      const megabytes = LIMITS.fileBytes / 1e6;
      throw new HostedError("tooBig", `It is larger than the limit of ${megabytes} MB.`, megabytes);
    }
  }
  const file = new Blob(parts);
  if (/^\s*</.test(await file.slice(0, 256).text()))
    throw new HostedError("page", "It is a web page, not a scene. Use the address of the raw file.");
  return new Uint8Array(await file.arrayBuffer());
}
