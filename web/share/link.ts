import { type Contents, readContents } from "./contents.js";
import { packFragment, unpackFragment } from "./fragment.js";

export type { LinkView, Replay } from "./contents.js";
export { LinkError, type LinkFault } from "./link-error.js";

/** What an address asks for. Its scene is the first that it has of `scene`, `gallery` and `src`. */
export interface Link extends Contents {
  /** `?scene=`: the name of a scene of the gallery. */
  gallery?: string;
  /** `?src=`: the address of a scene file, which may be relative to the page. */
  src?: string;
}

/** Some chat services cut a message here. */
export const POSTABLE_LENGTH = 2000;

/** The address at which `page` opens a link. Rejects with a LinkError if no browser could open one so big. */
export async function writeLink(page: string, { gallery, src, ...contents }: Link): Promise<string> {
  const url = new URL(page);
  if (gallery !== undefined) url.searchParams.set("scene", gallery);
  if (src !== undefined) url.searchParams.set("src", src);
  url.hash = Object.values(contents).some(Boolean) ? await packFragment(contents) : "";
  return url.href;
}

/** What a sentence, a bracket or Markdown leaves on the end of an address. */
const PUNCTUATION = /[\s.,;:!?'"*~`>)\]}、。，．！？」』）】”’…]/;

function trimmed(value: string | null): string | undefined {
  if (value === null) return undefined;
  let end = value.length;
  while (end > 0 && PUNCTUATION.test(value[end - 1])) end--;
  return value.slice(0, end).trim();
}

/** Reads a whole address. One that asks for nothing gives an empty link, and a bad one rejects with a LinkError. */
export async function readLink(address: string): Promise<Link> {
  const start = address.search(/#|%(25)?23scene\d+-\d+-/);
  const contents = start < 0 ? undefined : await unpackFragment(address.slice(start));
  const head = start < 0 ? address : address.slice(0, start);
  const query = new URLSearchParams(/\?.*/s.exec(head)?.[0].replaceAll("&amp;", "&"));
  // A name of the gallery is in ASCII, and Japanese puts no space between it and the next word.
  const name = trimmed(query.get("scene"))?.replace(/\\|\s/g, "");
  const gallery = name && (/^[a-z\d-]+/i.exec(name)?.[0].toLowerCase() ?? name);
  const src = trimmed(query.get("src"))?.replace(/(?<=\.jsonc?)[^ -~][^/]*$/, "");
  return { ...(gallery && { gallery }), ...(src && { src }), ...(contents !== undefined && readContents(contents)) };
}
