import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { fail, type Path, SceneError, type SceneIssue } from "./errors.js";
import type { Scene } from "./format.js";
import { nameEverything } from "./names.js";
import { planScene } from "./plan.js";
import { validateScene } from "./validate.js";

/** Lists and objects within each other. Each space takes two levels. */
const MOST_NESTING = 200;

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
  UnexpectedEndOfComment: "the comment is never closed",
};

function locate(text: string, { offset, length }: { offset: number; length: number }): SceneIssue["at"] {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: lines[lines.length - 1].length + 1, offset, length };
}

/** The parser recurses, so text that nests without end is refused before it can overflow the stack. */
function checkNesting(text: string): void {
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    if (text[offset] === "]" || text[offset] === "}") depth--;
    else if ((text[offset] === "[" || text[offset] === "{") && ++depth > MOST_NESTING) {
      throw new SceneError([
        { path: [], cause: `nests more than ${MOST_NESTING} deep`, at: locate(text, { offset, length: 1 }) },
      ]);
    }
  }
}

function valueOfNode(text: string, node: Node, path: Path): unknown {
  const children = node.children ?? [];
  if (node.type === "array")
    return children.map((child, i) => (child.children ? valueOfNode(text, child, [...path, i]) : child.value));
  if (node.type !== "object") return node.value;
  const entries = new Map<string, unknown>();
  for (const property of children) {
    const [key, value] = property.children as [Node, Node];
    const place = [...path, key.value];
    if (entries.has(key.value)) throw new SceneError([{ path: place, cause: "is given twice", at: locate(text, key) }]);
    entries.set(key.value, valueOfNode(text, value, place));
  }
  return Object.fromEntries(entries);
}

/** A copy in plain JSON terms, so that the caller may go on changing what they passed. */
export function copyAsJson(value: unknown, path: Path = []): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (path.length > MOST_NESTING) fail(path.slice(0, 3), `nests more than ${MOST_NESTING} deep, or contains itself`);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return Array.from(value as ArrayLike<unknown>, (item, i) =>
      typeof item === "object" ? copyAsJson(item, [...path, i]) : item,
    );
  }
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, copyAsJson(item, [...path, key])]));
}

/** The key of a wrong value, or for a missing one the start of the nearest object that should hold it. */
function findInTree(tree: Node, path: Path): { offset: number; length: number } {
  const node = findNodeAtLocation(tree, [...path]);
  if (!node) return findInTree(tree, path.slice(0, -1));
  const shown = node.parent?.type === "property" ? node.parent : node;
  return { offset: shown.offset, length: node.children ? node.offset - shown.offset + 1 : shown.length };
}

function checked(value: unknown): Scene {
  validateScene(value);
  const scene = nameEverything(value);
  planScene(scene);
  return scene;
}

/**
 * Reads a scene and hands it to `use`. If the scene came as text, a SceneError from either gets lines and columns.
 * Text may have comments and trailing commas.
 */
export function withScene<Result>(source: unknown, use: (scene: Scene) => Result): Result {
  if (typeof source !== "string") return use(checked(copyAsJson(source)));
  const text = source.replace(/^\uFEFF/, " ");
  checkNesting(text);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (text.trim() === "") fail([], "the text is empty");
  if (errors.length > 0 || !tree) {
    const cause = SYNTAX_CAUSES[printParseErrorCode(errors[0].error)] ?? "this is not valid JSON";
    throw new SceneError([{ path: [], cause, at: locate(text, errors[0]) }]);
  }
  try {
    return use(checked(valueOfNode(text, tree, [])));
  } catch (error) {
    if (!(error instanceof SceneError)) throw error;
    throw new SceneError(error.issues.map((issue) => ({ at: locate(text, findInTree(tree, issue.path)), ...issue })));
  }
}

/** Checks a scene, given as an object or as text, and returns a copy in which everything has a name. */
export const readScene = (source: unknown): Scene => withScene(source, (scene) => scene);
