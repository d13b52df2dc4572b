import { Plus, Upload } from "lucide-preact";
import { JOINT_TYPES } from "../../binding/joint-types.js";
import type { ShapeType } from "../../binding/shapes.js";
import { floorFor, upOf } from "../editing/parts.js";
import { REPEAT, SHAPES } from "../editing/templates.js";
import { t } from "../i18n/index.js";
import { add, addMeshFile, bodiesOfSelection, join, MESH_FILES } from "../state/actions.js";
import { scene } from "../state/document.js";
import { chooseFiles } from "../state/files.js";
import { iconFor } from "../ui/icons.js";
import { Menu, type MenuGroup } from "../ui/menu.js";

const MOVING: ShapeType[] = ["box", "sphere", "capsule", "cylinder", "convex", "trimesh"];

function groups(): MenuGroup[] {
  const item = (type: ShapeType | "repeat", onSelect: () => void) => ({
    label: t(`type.${type}`),
    icon: iconFor(type),
    onSelect,
  });
  const importer = (type: "trimesh" | "convex") => ({
    label: t(`add.import.${type}`),
    icon: Upload,
    onSelect: () => chooseFiles(MESH_FILES, (files) => addMeshFile(files, type)),
  });
  return [
    { items: [{ label: t("add.space"), icon: iconFor("space"), onSelect: () => add({ type: "tree", children: [] }) }] },
    {
      title: t("add.moving"),
      items: [...MOVING.map((type) => item(type, () => add(SHAPES[type], true))), item("repeat", () => add(REPEAT))],
    },
    {
      title: t("add.static"),
      items: [
        { label: t("add.floor"), icon: iconFor("box"), onSelect: () => add(floorFor(scene.value)) },
        item("plane", () => add({ type: "plane", normal: upOf(scene.value) })),
        item("heightfield", () => add(SHAPES.heightfield)),
        item("ray", () => add({ ...SHAPES.ray, position: [0, 0.5, -1.5] })),
      ],
    },
    { title: t("add.import"), items: [importer("trimesh"), importer("convex")] },
  ];
}

export const AddMenu = () => <Menu label={t("add")} icon={Plus} text groups={groups} />;

export function JointMenu() {
  const jointGroups = (): MenuGroup[] => {
    const [a, b = t("joint.world"), third] = bodiesOfSelection();
    const disabled = a === undefined || third !== undefined;
    const items = JOINT_TYPES.map((type) => ({ label: t(`type.${type}`), disabled, onSelect: () => join(type) }));
    return [{ title: disabled ? t("joint.needsBodies") : t("joint.between", { a, b }), items }];
  };
  return <Menu label={t("joint.add")} icon={iconFor("joint")} groups={jointGroups} />;
}
