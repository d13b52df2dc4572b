import { isSpaceDef, type NodeDef, type Scene, type SpaceDef } from "./format.js";

/** Hands out names that are not yet taken: Geom1, Geom2 and so on. */
export class Namer {
  readonly #taken: Set<string>;
  readonly #next = new Map<string, number>();

  constructor(taken: Iterable<string | undefined>) {
    this.#taken = new Set([...taken].filter((name) => name !== undefined));
  }

  /** `wish` itself if it is free, or else its stem with the first free number. */
  like(wish: string): string {
    if (this.#taken.has(wish)) return this.numbered(wish.replace(/\d+$/, ""));
    this.#taken.add(wish);
    return wish;
  }

  numbered(stem: string): string {
    let number = this.#next.get(stem) ?? 1;
    while (this.#taken.has(`${stem}${number}`)) number++;
    this.#next.set(stem, number + 1);
    return this.like(`${stem}${number}`);
  }
}

/** A node and everything under it, parents first. */
export function allNodes(root: NodeDef, into: NodeDef[] = []): NodeDef[] {
  into.push(root);
  if (isSpaceDef(root)) for (const child of root.children ?? []) allNodes(child, into);
  return into;
}

export const stemOf = (node: NodeDef): string =>
  isSpaceDef(node) ? "Space" : node.type === "repeat" ? "Repeat" : "Geom";

/** Names each space, geom, repeat and joint that has no name, since edits and traces refer to them by name. */
export function nameEverything(scene: Scene): Scene {
  const nodeNames = new Namer(allNodes(scene.space).map((node) => node.name));
  const nameNode = (node: NodeDef): NodeDef => {
    const named = node.name === undefined ? { name: nodeNames.numbered(stemOf(node)), ...node } : node;
    return isSpaceDef(named) && named.children ? { ...named, children: named.children.map(nameNode) } : named;
  };
  const jointNames = new Namer(scene.joints?.map((joint) => joint.name) ?? []);
  const joints = scene.joints?.map((joint) =>
    joint.name === undefined ? { name: jointNames.numbered("Joint"), ...joint } : joint,
  );
  return { ...scene, space: nameNode(scene.space) as SpaceDef, ...(joints && { joints }) };
}
