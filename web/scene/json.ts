import { fail, SceneError } from "./errors.js";
import { LIMITS } from "./limits.js";
import { findSyntaxFault, locate } from "./locate.js";

/** Space that JSON does not know, as a web page, a word processor or a Japanese input method leaves it. */
const ODD_SPACE = /[\v\f\u00a0\u2000-\u200b\u2028\u2029\u202f\u3000\ufeff]/;
const STRING_END = /["\\\n]/g;
const LINE_END = /[\r\n]|$/g;

function search(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

function endOfString(text: string, start: number): number {
  let end = search(STRING_END, text, start + 1);
  while (text[end] === "\\") end = search(STRING_END, text, end + 2);
  return end;
}

function refuse(text: string, offset: number, cause: string): never {
  throw new SceneError([{ path: [], cause, at: locate(text, offset, 1) }]);
}

/**
 * Blanks out comments, trailing commas and odd space, so that JSON.parse can read the rest at the same offsets. It
 * counts as it goes, and so refuses text that is past a limit before a parser has spent any memory on it.
 */
function scan(text: string): { json: string; keys: number } {
  const blanks: number[] = [];
  let [depth, keys, containers, values, comma, previous] = [0, 0, 0, 0, -1, 0];
  for (let i = 0; i < text.length; i++) {
    if (containers + keys + blanks.length > LIMITS.containers)
      refuse(text, i, `has more than ${LIMITS.containers} lists, objects, keys and comments`);
    const code = text.charCodeAt(i);
    if (code === 32 || code === 10 || code === 13 || code === 9) continue;
    if (code === 47 && (text[i + 1] === "/" || text[i + 1] === "*")) {
      const end = text[i + 1] === "/" ? search(LINE_END, text, i) : text.indexOf("*/", i + 2) + 2;
      if (end < i + 2) refuse(text, i, "the comment is never closed");
      blanks.push(i, end);
      i = end - 1;
      continue;
    }
    if ((code > 127 || code < 32) && ODD_SPACE.test(text[i])) {
      if (blanks.at(-1) === i) blanks[blanks.length - 1]++;
      else blanks.push(i, i + 1);
      continue;
    }
    if (code === 34) i = endOfString(text, i);
    else if (code === 58) keys++;
    else if (code === 44) {
      // A comma with nothing before it is left for the parser to refuse.
      comma = previous === 91 || previous === 123 ? -1 : i;
      if (++values > LIMITS.values) refuse(text, i, `has more than ${LIMITS.values} values`);
    } else if (code === 91 || code === 123) {
      if (++depth > LIMITS.nesting) refuse(text, i, `nests more than ${LIMITS.nesting} deep`);
      containers++;
    } else if (code === 93 || code === 125) {
      depth--;
      if (previous === 44 && comma >= 0) blankComma(blanks, comma);
    }

    previous = code;
  }
  return { json: blankOut(text, blanks), keys };
}

/** Comments may have come between the comma and the bracket that shows it to be a trailing one. */
function blankComma(blanks: number[], comma: number): void {
  let at = blanks.length;
  while (at > 0 && blanks[at - 2] > comma) at -= 2;
  blanks.splice(at, 0, comma, comma + 1);
}

/** `ranges` holds a start and an end for each, in order. */
function blankOut(text: string, ranges: number[]): string {
  const parts = [text.slice(0, ranges[0])];
  for (let i = 0; i < ranges.length; i += 2) {
    parts.push(" ".repeat(ranges[i + 1] - ranges[i]) + text.slice(ranges[i + 1], ranges[i + 2]));
  }
  return parts.join("");
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const items = Array.isArray(value) ? value : Object.values(value);
  let keys = items === value ? 0 : items.length;
  for (let i = 0; i < items.length; i++) if (typeof items[i] === "object") keys += countKeys(items[i]);
  return keys;
}

/** Reads JSON as people write it. `json` is the same text with all that is not JSON turned into spaces. */
export function parseJson(text: string): { value: unknown; json: string } {
  const { json, keys } = scan(text);
  if (json.trim() === "") fail([], "the text is empty");
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new SceneError([findSyntaxFault(text, json)]);
  }
  // JSON.parse keeps the last of two equal keys without a word.
  if (countKeys(value) !== keys) throw new SceneError([findSyntaxFault(text, json)]);
  return { value, json };
}
