import { printParseErrorCode, visit } from "jsonc-parser";
import type { SceneIssue } from "./errors.js";
import { sameKey } from "./tidy.js";

/**
 * Finds where in a text its faults are. Only a scene that is refused comes here. `json` is `text` with its comments
 * blanked out, and is read as a stream, since a tree of a large mesh would take many times the memory of the mesh.
 */

const SYNTAX_CAUSES: Record<string, string> = {
  InvalidSymbol: "this is not JSON; keys and text need double quotes",
  InvalidNumberFormat: "this is not a number",
  PropertyNameExpected: "a key in double quotes is expected here",
  ValueExpected: "a value is expected here",
  ColonExpected: "a colon is expected here",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the end of the scene",
  UnexpectedEndOfString: "the closing quote is missing",
  UnexpectedEndOfNumber: "a digit is missing at the end of this number",
  InvalidCharacter: "text cannot hold a raw tab or control character; write \\t for a tab",
  InvalidEscapeCharacter: "a backslash in text must be doubled",
};

/** Slips that the parser's own complaint does not explain, by the text from the fault on. */
const SLIPS: [RegExp, string][] = [
  [/^[\u2018\u2019\u201c\u201d\uff02']/, 'keys and text need straight double quotes, "like this"'],
  [
    /^([+.\u2212\u2013]|-\.)\d/,
    "write a number as -0.5 or 0.5: with a plain minus, no plus, and a digit before the point",
  ],
  [/^[\uff01-\uff5e\u3001]/, "this is a full-width character; type it with the input method off"],
  [/^(true|false|null)\b/i, "true, false and null are written in small letters"],
  [/^-?(nan|inf)/i, "a number must be finite"],
  [/^```/, "this fence belongs to Markdown; take out its first and last lines"],
  [/^#/, "a comment starts with //"],
  [/^<[!?a-z]/i, "this is a web page or XML, not a scene"],
];

export function locate(text: string, offset: number, length: number): SceneIssue["at"] {
  let [line, start] = [1, 0];
  const breaks = /\r\n?|\n/g;
  while (breaks.test(text) && breaks.lastIndex <= offset) [line, start] = [line + 1, breaks.lastIndex];
  return { line, column: offset - start + 1, offset, length };
}

function causeOf(code: string, json: string, offset: number): string {
  const [before, after] = [json.slice(Math.max(offset - 30, 0), offset), json.slice(offset, offset + 30)];
  // In a list the parser gets as far as the second digit of 0,05.
  const [, whole, zeros] = /(-?\d+),(0?)$/.exec(before) ?? [];
  const digits = /^\d+/.exec(after);
  if (whole && digits) return `${whole},${zeros}${digits} has a decimal comma; write ${whole}.${zeros}${digits}`;
  const slip = code === "InvalidSymbol" ? SLIPS.find(([pattern]) => pattern.test(after)) : undefined;
  return slip?.[1] ?? SYNTAX_CAUSES[code] ?? "this is not valid JSON";
}

/** The first thing that is not JSON, or the first key that is given twice. */
export function findSyntaxFault(text: string, json: string): SceneIssue {
  let found: SceneIssue = { path: [], cause: "this is not valid JSON" };
  const stop = (issue: SceneIssue): never => {
    found = issue;
    throw found;
  };
  const open: Map<string, number>[] = [];
  try {
    visit(json, {
      onObjectBegin: () => void open.push(new Map()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(key, offset, length, _line, _column, outer) {
        const keys = open[open.length - 1];
        const first = keys.get(key);
        keys.set(key, offset);
        if (first === undefined) return;
        const cause = `is given twice; it is also on line ${locate(text, first, 0)?.line}. Keep one of them.`;
        stop({ path: [...outer(), key], cause, at: locate(text, offset, length) });
      },
      onError: (code, offset, length) =>
        stop({ path: [], cause: causeOf(printParseErrorCode(code), json, offset), at: locate(text, offset, length) }),
    });
  } catch (thrown) {
    if (thrown !== found) throw thrown;
  }
  return found;
}

/** Marks the key of each wrong value, or for a missing one the start of the nearest object that should hold it. */
export function locateIssues(text: string, json: string, issues: readonly SceneIssue[]): SceneIssue[] {
  const spans = issues.map(() => [0, 1]);
  const all = issues.map((_, i) => i);
  /** For each open list or object: the issues that lie inside it, and its next index or its present key. */
  const open: { inside: number[]; key: string | number; keyOffset?: number }[] = [];
  const enter = (offset: number, length: number): number[] => {
    const outer = open.at(-1);
    const inside = outer?.inside.filter((i) => sameKey(issues[i].path[open.length - 1], outer.key)) ?? all;
    if (typeof outer?.key === "number") outer.key++;
    const start = outer?.keyOffset ?? offset;
    for (const i of inside) spans[i] = [start, offset + length - start];
    return inside;
  };
  visit(json, {
    onObjectBegin: (offset, length) => void open.push({ inside: enter(offset, length), key: "" }),
    onArrayBegin: (offset, length) => void open.push({ inside: enter(offset, length), key: 0 }),
    onObjectProperty: (key, keyOffset) => void Object.assign(open[open.length - 1], { key, keyOffset }),
    onLiteralValue: (_, offset, length) => void enter(offset, length),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
  });
  return issues.map((issue, i) => ({ at: locate(text, spans[i][0], spans[i][1]), ...issue }));
}
