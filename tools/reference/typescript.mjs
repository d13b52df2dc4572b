// Reads the package's declarations, as tsc wrote them into dist/types.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseSync } from "vite";

export const ENTRIES = { nestbox: "index", "nestbox/three": "three", "nestbox/element": "element" };

const files = new Map();

/** A file's own declarations, and where each name that it imports or passes on comes from. */
function read(path) {
  if (files.has(path)) return files.get(path);
  const text = readFileSync(path, "utf8");
  const { program, comments } = parseSync(path, text);
  const file = { text, comments, declared: new Map(), linked: new Map(), exported: [] };
  for (const statement of program.body) {
    const node = statement.declaration ?? statement;
    const name = (node.declarations?.[0] ?? node).id?.name;
    if (name) file.declared.set(name, { file, name, node, start: statement.start });
    const source = statement.source?.value;
    for (const { local, imported, exported } of statement.specifiers ?? []) {
      if (exported) file.exported.push(exported.name);
      if (!source?.startsWith(".")) continue;
      const target = join(dirname(path), source.replace(/\.js$/, ".d.ts"));
      file.linked.set((exported ?? local).name, [target, (imported ?? local).name]);
    }
  }
  files.set(path, file);
  return file;
}

function resolve(file, name) {
  const link = file.linked.get(name);
  return file.declared.get(name) ?? (link && resolve(read(link[0]), link[1]));
}

function commentBefore({ text, comments }, start) {
  const comment = comments.findLast(({ end }) => end <= start);
  const adjacent = comment && text.slice(comment.end, start).trim() === "";
  return adjacent ? comment.value.replace(/^\s*\* ?/gm, "").trim() : "";
}

const sourceOf = (file, { start, end }) =>
  file.text
    .slice(start, end)
    .replace(/^declare /, "")
    .replace(/import\("[^"]+"\)\./g, "");

/** With those that it inherits. A getter and its setter become one property. */
function membersOf({ file, node }) {
  const constructible = (member) => member.accessibility !== "private" && !node.abstract;
  const own = node.body.body.filter((member) =>
    member.kind === "constructor" ? constructible(member) : member.key?.type === "Identifier",
  );
  const members = own
    .filter(({ kind }) => kind !== "set")
    .map((member) => {
      const { name } = member.key;
      const settable = own.some((other) => other.kind === "set" && other.key.name === name);
      const code = sourceOf(file, member).replace(/^get (\w+)\(\)/, settable ? "$1" : "readonly $1");
      return { name, code: code.replaceAll("\n    ", "\n"), doc: commentBefore(file, member.start) };
    });
  const base = node.superClass && resolve(file, node.superClass.name);
  const inherited = base?.node.body ? membersOf(base) : [];
  return [
    ...members,
    ...inherited.filter(({ name }) => name !== "constructor" && !members.some((member) => member.name === name)),
  ];
}

function describe(declaration) {
  const { file, name, node, start } = declaration;
  const hasMembers = /^(ClassDeclaration|TSInterfaceDeclaration)$/.test(node.type);
  const code = sourceOf(file, { start: node.start, end: hasMembers ? node.body.start : node.end });
  return { name, code, doc: commentBefore(file, start), members: hasMembers ? membersOf(declaration) : [] };
}

/** The declarations that one mentions. The scene format's are thousands of lines; its own page describes them. */
function mentionedBy({ file, node }) {
  const code = sourceOf(file, node).replace(/\/\*[\s\S]*?\*\//g, "");
  const names = new Set(code.match(/\b[A-Z]\w+/g));
  return [...names].flatMap((name) => resolve(file, name) ?? []).filter(({ name }) => !name.endsWith("_SCHEMAS"));
}

/** A section for each entry of the package, and one for the types that those mention but do not export. */
export function readTypeScript() {
  const seen = new Set();
  const sections = Object.entries(ENTRIES).map(([title, entry]) => {
    const file = read(`dist/types/${entry}.d.ts`);
    const declarations = file.exported.toSorted((a, b) => a.localeCompare(b, "en")).map((name) => resolve(file, name));
    for (const declaration of declarations) seen.add(declaration);
    return { title, items: declarations.map(describe) };
  });
  const exported = seen.size;
  for (const declaration of seen) for (const other of mentionedBy(declaration)) seen.add(other);
  const supporting = [...seen].slice(exported).sort((a, b) => a.name.localeCompare(b.name, "en"));
  return [...sections, { title: "Supporting types", items: supporting.map(describe) }];
}
