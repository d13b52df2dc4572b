import * as v from "valibot";
import { parse } from "yaml";
import { suggestion } from "../scene/errors.js";
import type { Scene } from "../scene/format.js";
import { readScene } from "../scene/read.js";

/** A `scene` block of a lesson: a live scene, with what is read from it and the task that it sets. */

export type Read = (url: URL) => Promise<string>;

const text = v.optional(v.string());
const expression = v.pipe(v.union([v.string(), v.number()]), v.transform(String));
const attribute = v.optional(v.union([v.string(), v.number(), v.boolean()]));

/** The keys that go to <nestbox-scene> as they are. */
const ATTRIBUTES =
  "alt poster controls autoplay loop duration start speed overlays panels plot pair body nodrag site".split(" ");

const figureSchema = v.strictObject({
  scene: v.union([v.string(), v.looseObject({})]),
  words: v.optional(v.record(v.string(), v.string()), {}),
  sliders: v.optional(v.array(v.looseObject({ path: v.string() })), []),
  define: v.optional(v.string(), ""),
  readings: v.optional(
    v.array(v.strictObject({ label: v.string(), value: expression, unit: text, digits: v.optional(v.number(), 2) })),
    [],
  ),
  chart: v.optional(
    v.strictObject({
      label: v.string(),
      unit: v.optional(v.string(), ""),
      range: v.optional(v.array(v.number())),
      lines: v.array(v.strictObject({ label: v.string(), value: expression, dashed: v.optional(v.boolean()) })),
    }),
  ),
  task: text,
  hint: text,
  check: text,
  solution: v.optional(v.record(v.string(), v.unknown())),
});

export interface Figure extends Omit<v.InferOutput<typeof figureSchema>, "scene" | "words"> {
  scene: Scene;
  attributes: Record<string, string | number | boolean | undefined>;
  /** The labels that `words` left as they were. */
  untranslated: string[];
}

/** What the page's script needs of a figure. */
export type LiveFigure = Pick<Figure, "define" | "readings" | "chart" | "check" | "solution">;

/** Replaces each `label`, and each name of a bit, with its entry in `words`. */
function translate<Value>(value: Value, word: (label: string) => string, key = ""): Value {
  if (typeof value === "string") return (key === "label" || key === "bits" ? word(value) : value) as Value;
  if (Array.isArray(value)) return value.map((item) => translate(item, word, key)) as Value;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, translate(item, word, name)])) as Value;
}

function mappingOf(yaml: string): Record<string, unknown> {
  const value: unknown = parse(yaml);
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new Error("must be YAML of the form key: value");
  return value as Record<string, unknown>;
}

/** The block's own keys lie over those of the file that it names in `use`. Each path is relative to its own file. */
export async function readFigure(block: string, page: URL, read: Read): Promise<Figure> {
  const { use, ...own } = mappingOf(block);
  const used = use === undefined ? undefined : new URL(String(use), page);
  const given = Object.entries({ ...(used && mappingOf(await read(used))), ...own });
  const known = [...Object.keys(figureSchema.entries), ...ATTRIBUTES, "use"];
  for (const [key] of given)
    if (!known.includes(key)) throw new Error(`${key} is not a known key.${suggestion(key, known)}`);
  const only = (attributes: boolean) =>
    Object.fromEntries(given.filter(([key]) => ATTRIBUTES.includes(key) === attributes));
  const result = v.safeParse(v.object({ figure: figureSchema, attributes: v.record(v.string(), attribute) }), {
    figure: only(false),
    attributes: only(true),
  });
  if (!result.success) {
    const [issue] = result.issues;
    const cause = issue.input === undefined ? "is missing" : issue.message;
    throw new Error(`${v.getDotPath(issue)?.replace(/^\w+\./, "")}: ${cause}`);
  }
  const { scene: source, words, solution, ...figure } = result.output.figure;
  if ((figure.task === undefined) !== (figure.check === undefined))
    throw new Error("task and check go together: the one says what to do, and the other when it is done");

  const scene = readScene(
    typeof source === "string" ? await read(new URL(source, "scene" in own ? page : used)) : source,
  );
  const untranslated: string[] = [];
  const word = (label: string) => {
    if (Object.hasOwn(words, label)) return words[label];
    untranslated.push(label);
    return label;
  };
  return { ...translate({ ...figure, scene }, word), solution, attributes: result.output.attributes, untranslated };
}
