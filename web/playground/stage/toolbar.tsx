import {
  Camera,
  Hand,
  Layers,
  type LucideIcon,
  Magnet,
  Move3d,
  MoveUpRight,
  Rotate3d,
  Scale3d,
  Scan,
  Volleyball,
} from "lucide-preact";
import { Namer } from "../../scene/names.js";
import { OVERLAYS } from "../../viewer/overlays.js";
import { withList, withValues } from "../editing/structure.js";
import { t } from "../i18n/index.js";
import { attempt, commit, plan, scene } from "../state/document.js";
import { selectedBody } from "../state/selection.js";
import { overlays, setOverlay, snapping, TOOLS, type Tool, tool } from "../state/settings.js";
import { Button } from "../ui/button.js";
import { Menu, type MenuGroup } from "../ui/menu.js";
import { frameSelection, setSideView, showView, sideView, viewer } from "./display.js";
import { SNAP } from "./gizmo.js";

const ICONS: Record<Tool, LucideIcon> = {
  hand: Hand,
  move: Move3d,
  rotate: Rotate3d,
  resize: Scale3d,
  velocity: MoveUpRight,
  throw: Volleyball,
};

function overlayGroups(): MenuGroup[] {
  const item = (overlay: (typeof OVERLAYS)[number]) => {
    const checked = overlays.value.has(overlay);
    return { label: t(`overlay.${overlay}`), checked, onSelect: () => setOverlay(overlay, !checked) };
  };
  return [{ items: OVERLAYS.slice(0, 5).map(item) }, { items: OVERLAYS.slice(5).map(item) }];
}

function cameraGroups(): MenuGroup[] {
  const { views = [], camera } = scene.value;
  const rig = viewer?.rig;
  if (!rig) return [];
  const body = plan.value.bodies.has(selectedBody.value as string) ? selectedBody.value : undefined;
  const saveView = () => {
    const name = new Namer(views.map((view) => view.name)).numbered(`${t("view.stem")} `);
    commit(withList(scene.value, "views", [...views, { name, ...rig.view }]));
  };
  const follow = rig.follow === undefined ? body : undefined;
  return [
    {
      items: [
        { label: t("view.side"), checked: sideView.value, onSelect: () => setSideView(!sideView.value) },
        { label: t("view.frame"), icon: Scan, onSelect: frameSelection },
        {
          label: t(rig.follow === undefined ? "view.follow" : "view.unfollow"),
          disabled: (rig.follow ?? body) === undefined,
          onSelect: () => showView({ ...rig.view, follow }),
        },
      ],
    },
    {
      title: t("view.saved"),
      items: [
        ...(camera ? [{ label: t("view.opening"), icon: Camera, onSelect: () => showView(camera) }] : []),
        ...views.map((view) => ({ label: view.name, icon: Camera, onSelect: () => showView(view) })),
      ],
    },
    {
      items: [
        { label: t("view.save"), onSelect: () => attempt(saveView) },
        {
          label: t("view.makeOpening"),
          onSelect: () => attempt(() => commit(withValues(scene.value, [["camera"], rig.view]))),
        },
      ],
    },
  ];
}

export function Toolbar() {
  return (
    <div class="toolbars">
      <fieldset class="floating" aria-label={t("tool.tools")}>
        {TOOLS.map((each, i) => (
          <Button
            key={each}
            label={t(`tool.${each}`)}
            icon={ICONS[each]}
            shortcut={`${i + 1}`}
            pressed={tool.value === each}
            onClick={() => {
              tool.value = each;
            }}
          />
        ))}
        <Button
          label={t("tool.snap", SNAP)}
          icon={Magnet}
          class="apart"
          pressed={snapping.value}
          onClick={() => {
            snapping.value = !snapping.value;
          }}
        />
      </fieldset>
      <div class="floating">
        <Menu label={t("overlay.menu")} icon={Layers} groups={overlayGroups} />
        <Menu label={t("view.menu")} icon={Camera} groups={cameraGroups} />
      </div>
    </div>
  );
}
