import { NestboxError } from "../binding/error.js";

/** The text of a child `<script type="application/json">`. */
export const inlineText = (element: Element): string | undefined =>
  element.querySelector(':scope > script[type="application/json" i]')?.textContent ?? undefined;

export async function fetchScene(src: string, base: string, signal: AbortSignal): Promise<string> {
  let response: Response;
  try {
    response = await fetch(new URL(src, base), { signal });
  } catch {
    const cause = base.startsWith("file:")
      ? "A page opened from a file cannot fetch another, so put the scene inline."
      : "Its host may be unreachable, or may not allow other sites to read it (CORS).";
    throw new NestboxError(`${src} could not be fetched. ${cause}`);
  }
  if (!response.ok) throw new NestboxError(`${src} answered ${response.status}`);
  const text = await response.text();
  if (/^\s*</.test(text)) throw new NestboxError(`${src} answered with an HTML page, not a scene`);
  return text;
}
