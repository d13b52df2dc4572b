import { type QuaternionLike, toQuad, toTriple, type VectorLike } from "../../binding/math.js";

/** Numbers, names and strings as C source. */

const WIDTH = 120;

/** The shortest decimal that is the same number in the engine's 32-bit floats. */
export function number(value: number): string {
  if (!Number.isFinite(value)) return value > 0 ? "dInfinity" : "-dInfinity";
  for (let digits = 1; ; digits++) {
    const short = Number(value.toPrecision(digits));
    // A whole number that long would be read as an integer too large for its type.
    if (Math.fround(short) === Math.fround(value)) return Math.abs(short) < 1e9 ? `${short}` : short.toExponential();
  }
}

export const numbers = (values: Iterable<number>): string => Array.from(values, number).join(", ");
export const vector = (value: VectorLike): string => numbers(toTriple(value));

/** In ODE's order, with w first. */
export function quaternion(value: QuaternionLike): string {
  const [x, y, z, w] = toQuad(value);
  return numbers([w, x, y, z]);
}

const octal = (text: string): string =>
  Array.from(new TextEncoder().encode(text), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");

/** Text that can neither end a string, a comment or a line, nor open a comment or a trigraph. */
export const inert = (text: string): string =>
  text.replace(/["\\]|(?<=\?)\?/g, "\\$&").replace(/[\p{C}\u2028\u2029]|(?<=\*)\/|(?<=\/)\*/gu, octal);

/** A name as the program keeps it: ready to be printed between the quotes of JSON. */
export const nameString = (name: string): string => `"${inert(JSON.stringify(name).slice(1, -1))}"`;

export const comment = (text: string): string => `/* ${inert(text)} */`;

/** Fills lines with words. */
export function wrapped(words: Iterable<string>, width = WIDTH - 8): string[] {
  const lines: string[] = [];
  for (const word of words) {
    if (lines.length > 0 && lines[lines.length - 1].length + word.length < width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

export const indented = (lines: string[]): string[] => lines.map((line) => line && `  ${line}`);

export const block = (head: string, lines: string[], end = "}"): string[] => [
  `${head} {`.trimStart(),
  ...indented(lines),
  end,
];

export const table = (declaration: string, values: ArrayLike<number>): string[] =>
  block(`static const ${declaration}[] =`, wrapped(Array.from(values, (value) => `${number(value)},`)), "};");

/** The lines, if the condition holds. */
export const when = (condition: unknown, ...lines: string[]): string[] => (condition ? lines : []);

/** Gives each name of the scene a variable. The prefix keeps them clear of C's own words. */
export class Variables {
  readonly #prefix: string;
  readonly #given = new Map<string, string>();
  readonly #taken = new Set<string>();

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  of(name: string): string {
    const known = this.#given.get(name);
    if (known) return known;
    const stem = [this.#prefix, ...(name.slice(0, 40).match(/[a-z\d]+/gi) ?? [this.#given.size + 1])].join("_");
    let variable = stem;
    for (let count = this.#given.size + 1; this.#taken.has(variable); count++) variable = `${stem}_${count}`;
    this.#given.set(name, variable);
    this.#taken.add(variable);
    return variable;
  }
}
