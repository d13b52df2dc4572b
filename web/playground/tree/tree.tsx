import { computed, effect, signal } from "@preact/signals";
import { ChevronDown, ChevronRight, Copy, Trash } from "lucide-preact";
import { useRef } from "preact/hooks";
import { spaceColors } from "../../viewer/palette.js";
import { namesOf, sameRef } from "../editing/refs.js";
import { canMove, moveNodes, nodeIndex } from "../editing/structure.js";
import { type Key, t } from "../i18n/index.js";
import { duplicateSelected, removeSelected, renameTo } from "../state/actions.js";
import { attempt, commit, openings, plan, scene } from "../state/document.js";
import { select, selection, toggleSelected } from "../state/selection.js";
import { Button, Segments } from "../ui/button.js";
import { iconFor } from "../ui/icons.js";
import { takesText } from "../ui/keys.js";
import { TextInput } from "../ui/text-input.js";
import { Windowed } from "../ui/windowed.js";
import { AddMenu, JointMenu } from "./add-menu.js";
import { moveByKey, rowAfterKey } from "./keyboard.js";
import { hierarchyRows, listRows, type Row } from "./rows.js";

const LISTS = ["node", "body", "joint"] as const;
const list = signal<(typeof LISTS)[number]>("node");
const flipped = signal<ReadonlySet<string>>(new Set());
const rows = computed(() =>
  list.value === "node" ? hierarchyRows(scene.value, flipped.value) : listRows(scene.value, list.value),
);
const colors = computed(() => spaceColors([...plan.value.spaces.values()].map(({ def }) => def)));
const selectedNames = computed(() => new Set(namesOf(selection.value, list.value)));
/** The row that the keyboard is on, and the one from which Shift extends the selection. */
const active = signal<string | undefined>(undefined);
let anchor: string | undefined;
const renaming = signal<string | undefined>(undefined);
const dropMark = signal<{ name: string; where: "before" | "inside" | "after" } | undefined>(undefined);

function flip(name: string): void {
  const next = new Set(flipped.value);
  if (!next.delete(name)) next.add(name);
  flipped.value = next;
}

effect(() => {
  void openings.value;
  list.value = "node";
  flipped.value = new Set();
});

// What is selected elsewhere is brought into view here.
effect(() => {
  const last = selection.value.at(-1);
  if (!last) return;
  list.value = last.kind;
  if (!selection.value.some(({ name }) => name === active.peek())) active.value = last.name;
  if (last.kind !== "node") return;
  const index = nodeIndex(scene.peek());
  const { repeat } = plan.peek().geoms.get(last.name) ?? {};
  const next = new Set(flipped.peek());
  if (repeat !== undefined) next.add(repeat);
  for (let outer = index.get(repeat ?? last.name)?.parent; outer !== undefined; outer = index.get(outer)?.parent)
    next.delete(outer);
  if (next.size !== flipped.peek().size || [...next].some((name) => !flipped.peek().has(name))) flipped.value = next;
});

const refOf = ({ kind, name }: Row) => ({ kind, name });

function choose(row: Row, { shiftKey, ctrlKey, metaKey }: Pick<MouseEvent, "shiftKey" | "ctrlKey" | "metaKey">): void {
  active.value = row.name;
  const ends = [anchor, row.name].map((name) => rows.value.findIndex((each) => each.name === name));
  if (shiftKey && ends[0] >= 0) {
    select(rows.value.slice(Math.min(...ends), Math.max(...ends) + 1).map(refOf));
    return;
  }
  anchor = row.name;
  if (ctrlKey || metaKey) toggleSelected(refOf(row));
  else select([refOf(row)]);
}

export function startRenaming(): void {
  const row = rows.value.find(({ name }) => name === active.value);
  if (row && !row.copy) renaming.value = row.name;
}

function onKeyDown(event: KeyboardEvent): void {
  if (takesText(event.target)) return;
  const at = rows.value.findIndex(({ name }) => name === active.value);
  const row = rows.value[at];
  const modified = event.ctrlKey || event.metaKey;
  const target = rowAfterKey(event.key, rows.value, at);
  if (row && event.altKey && event.key.startsWith("Arrow")) moveByKey(event.key, rows.value, row);
  else if (row && event.key === (row.expanded ? "ArrowLeft" : "ArrowRight") && row.expanded !== undefined)
    flip(row.name);
  else if (target !== undefined && target >= 0 && modified) active.value = rows.value[target].name;
  else if (target !== undefined && target >= 0) choose(rows.value[target], event);
  else if (row && event.key === " " && modified) toggleSelected(refOf(row));
  else if (event.key === "a" && modified) select(rows.value.map(refOf));
  else if (event.key === "Enter") startRenaming();
  else return;
  event.preventDefault();
}

function destinationOf(
  row: Row,
  event: DragEvent,
): { space: string; before?: string; where: "before" | "inside" | "after" } | undefined {
  const { top, height } = (event.currentTarget as Element).getBoundingClientRect();
  const share = (event.clientY - top) / height;
  const inside = row.isSpace && (row.parent === undefined || (share > 0.25 && (share < 0.75 || row.expanded)));
  const next = rows.value.find((each) => each.parent === row.parent && each.position === row.position + 1);
  const where = inside ? "inside" : share < 0.5 ? "before" : "after";
  const space = (inside ? row.name : row.parent) as string;
  if (row.copy || row.kind !== "node" || !canMove(scene.value, namesOf(selection.value, "node"), space))
    return undefined;
  return { space, where, before: { inside: undefined, before: row.name, after: next?.name }[where] };
}

function dragHandlers(row: Row) {
  return {
    onDragStart: (event: DragEvent) => {
      if (!selection.value.some((ref) => sameRef(ref, row))) select([refOf(row)]);
      event.dataTransfer?.setData("application/x-nestbox-nodes", "");
    },
    onDragOver: (event: DragEvent) => {
      const destination = event.dataTransfer?.types.includes("application/x-nestbox-nodes")
        ? destinationOf(row, event)
        : undefined;
      dropMark.value = destination && { name: row.name, where: destination.where };
      if (destination) event.preventDefault();
    },
    onDrop: (event: DragEvent) => {
      const destination = dropMark.value && destinationOf(row, event);
      dropMark.value = undefined;
      if (destination)
        attempt(() =>
          commit(moveNodes(scene.value, namesOf(selection.value, "node"), destination.space, destination.before)),
        );
    },
    onDragEnd: () => {
      dropMark.value = undefined;
    },
  };
}

function Item({ row, index, style, refocus }: { row: Row; index: number; style: object; refocus(): void }) {
  const Icon = iconFor(row.kind === "node" ? row.type : row.kind);
  const Chevron = row.expanded ? ChevronDown : ChevronRight;
  const isRenaming = renaming.value === row.name;
  const states = [
    row.name === active.value && "active",
    row.dimmed && "dimmed",
    dropMark.value?.name === row.name && `drop-${dropMark.value.where}`,
  ];
  return (
    <div
      id={`row-${index}`}
      role="treeitem"
      class={["row", ...states].filter(Boolean).join(" ")}
      style={{ ...style, "--level": row.level - 1 }}
      tabIndex={-1}
      aria-label={row.name}
      aria-level={row.level}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={row.expanded}
      aria-selected={selectedNames.value.has(row.name)}
      draggable={row.kind === "node" && !row.copy && row.parent !== undefined && !isRenaming}
      onClick={(event) => {
        if (isRenaming) return;
        if ((event.target as Element).closest(".twisty") && row.expanded !== undefined) flip(row.name);
        else choose(row, event);
        refocus();
      }}
      onKeyDown={undefined}
      onDblClick={(event) => !(event.target as Element).closest(".twisty") && startRenaming()}
      {...dragHandlers(row)}
    >
      <span class="twisty">{row.expanded !== undefined && <Chevron aria-hidden="true" />}</span>
      <span class="swatch" style={{ background: colors.value.get(row.space as string) }}>
        <Icon aria-hidden="true" />
      </span>
      {isRenaming ? (
        <TextInput
          label={t("tree.newName")}
          value={row.name}
          onCommit={(name) => renameTo(refOf(row), name)}
          onDone={() => {
            renaming.value = undefined;
            refocus();
          }}
        />
      ) : (
        <span class="name" data-kind={row.kind === "body" ? "" : t(`type.${row.type}` as Key)}>
          <span>{row.name}</span>
        </span>
      )}
    </div>
  );
}

export function Tree() {
  const section = useRef<HTMLElement>(null);
  const refocus = () => section.current?.querySelector<HTMLElement>(".windowed")?.focus();
  const current = rows.value.findIndex(({ name }) => name === active.value);
  const nothing = selection.value.length === 0;
  return (
    <section ref={section} class="outline" aria-label={t("panel.tree")}>
      <div class="bar">
        <AddMenu />
        <span class="grow" />
        <JointMenu />
        <Button
          label={t("tree.duplicate")}
          icon={Copy}
          shortcut="Ctrl+D"
          disabled={nothing}
          onClick={duplicateSelected}
        />
        <Button label={t("tree.delete")} icon={Trash} shortcut="Delete" disabled={nothing} onClick={removeSelected} />
      </div>
      <Segments
        label={t("tree.lists")}
        options={LISTS}
        value={list.value}
        nameOf={(kind) => t(`tree.list.${kind}`)}
        onChange={(kind) => {
          list.value = kind;
        }}
      />
      {rows.value.length === 0 ? (
        <p class="empty">{t(list.value === "body" ? "tree.noBodies" : "joint.needsBodies")}</p>
      ) : (
        <Windowed
          role="tree"
          aria-label={t(`tree.list.${list.value}`)}
          aria-multiselectable="true"
          aria-activedescendant={current >= 0 ? `row-${current}` : undefined}
          tabIndex={0}
          count={rows.value.length}
          current={current}
          onKeyDown={onKeyDown}
          row={(index, style) => (
            <Item key={rows.value[index].name} row={rows.value[index]} index={index} style={style} refocus={refocus} />
          )}
        />
      )}
    </section>
  );
}
