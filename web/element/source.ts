import { NestboxError } from "../binding/error.js";
import { fetchHosted } from "../share/hosted.js";

/** The text of a child `<script type="application/json">`. */
export const inlineText = (element: Element): string | undefined =>
  element.querySelector(':scope > script[type="application/json" i]')?.textContent ?? undefined;

export const fetchScene = (src: string, base: string): Promise<Uint8Array> =>
  fetchHosted(src, base).catch(({ message }: Error) => {
    const onDisk = base.startsWith("file:") && !/^https?:/i.test(src);
    throw new NestboxError(
      `${src}: ${onDisk ? "A page opened from a file cannot read another. Put the scene inline." : message}`,
    );
  });
