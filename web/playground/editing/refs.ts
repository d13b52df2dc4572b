/** Something in a scene that can be selected. Spaces, geoms and repeats are nodes, and share one set of names. */
export interface Ref {
  kind: "node" | "body" | "joint";
  name: string;
}

export const sameRef = (a: Ref, b: Ref): boolean => a.kind === b.kind && a.name === b.name;

export const namesOf = (refs: readonly Ref[], kind: Ref["kind"]): string[] =>
  refs.filter((ref) => ref.kind === kind).map((ref) => ref.name);

/** Rounds when an edit is made, so that the file stays short and says exactly what runs. */
export const rounded = <List extends readonly number[]>(values: List, places = 3): List =>
  values.map((value) => Number(value.toFixed(places)) + 0) as unknown as List;
