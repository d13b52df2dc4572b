import { parseArgs } from "node:util";
import { suggestion } from "../scene/errors.js";
import { InputError } from "./messages.js";

type Options = Record<string, { type: "string" | "boolean"; short?: string }>;
type Values<Given extends Options> = { [Name in keyof Given]?: Given[Name]["type"] extends "string" ? string : true };

/** Splits a command's arguments into options and files. Parsing is lax so that the messages can be more exact. */
export function readArguments<const Given extends Options>(
  args: string[],
  options: Given,
): { values: Values<Given>; files: string[] } {
  const { values, positionals, tokens } = parseArgs({ args, options: options as Options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value } = token;
    if (!Object.hasOwn(options, name)) {
      const known = Object.keys(options).map((each) => `--${each}`);
      throw new InputError(
        `There is no option ${rawName} here.${suggestion(rawName, known) || " See nestbox --help."}`,
      );
    }
    const takesValue = options[name].type === "string";
    if (takesValue && (value === undefined || value.startsWith("--"))) throw new InputError(`${rawName} needs a value`);
    if (!takesValue && value !== undefined) throw new InputError(`${rawName} takes no value`);
  }
  return { values: values as Values<Given>, files: positionals };
}

export function wholeNumber(option: string, text: string, min: number, max = Number.MAX_SAFE_INTEGER): number {
  const value = /^\d+(e\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  if (value >= min && value <= max) return value;
  throw new InputError(`${option} is ${JSON.stringify(text)}, but must be a whole number from ${min} to ${max}`);
}
