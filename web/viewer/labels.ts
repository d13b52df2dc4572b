import { type Camera, Vector3 } from "three";
import type { Pen } from "./pen.js";

/** In pixels. A label that would cover another is lifted by quarters of this. */
const LINE_HEIGHT = 17;
const MOST_LIFTS = 12;

/** Text over the canvas. It is made of elements, so that it is sharp in any script and is never read as markup. */
export class Labels {
  readonly element = document.createElement("div");
  readonly #point = new Vector3();
  readonly #shown = new WeakMap<Element, { content: string; translate: string }>();

  constructor() {
    this.element.className = "nestbox-labels";
    this.element.style.cssText = "position:absolute;inset:0;overflow:hidden;pointer-events:none;contain:strict";
  }

  show(labels: Pen["labels"], camera: Camera, width: number, height: number, weight: number): void {
    // Sizes are estimated, because measuring them would force a layout for each label.
    const line = LINE_HEIGHT * (0.5 + weight / 2);
    const taken: { left: number; right: number; middle: number }[] = [];
    const { children } = this.element;
    while (children.length > labels.length) this.element.lastElementChild?.remove();
    while (children.length < labels.length) this.element.append(document.createElement("span"));
    for (const [i, { text, position, color }] of labels.entries()) {
      const span = children[i] as HTMLElement;
      const { x, y, z } = this.#point.set(...position).project(camera);
      const at = ((1 + x) * width) / 2;
      const size = (text.length + 2) * 0.38 * line;
      const left = color ? at : at - size / 2;
      const box = { left, right: left + size, middle: ((1 - y) * height) / 2 - (color ? 0.65 * line : 0) };
      const collides = () =>
        taken.some(
          (other) => other.left < box.right && box.left < other.right && Math.abs(other.middle - box.middle) < line,
        );
      for (let lifts = 0; lifts < MOST_LIFTS && collides(); lifts++) box.middle -= line / 4;
      taken.push(box);

      // Writing what is there already would still make the browser style and paint the label again.
      const hidden = !(Math.abs(z) < 1);
      const content = `${hidden} ${color} ${text}`;
      const translate = `${at.toFixed(1)}px ${box.middle.toFixed(1)}px`;
      const shown = this.#shown.get(span);
      if (shown?.content !== content) {
        Object.assign(span, { textContent: text, hidden, className: color ? "space" : "" });
        span.style.borderColor = color ?? "";
      }
      if (shown?.translate !== translate) span.style.translate = translate;
      this.#shown.set(span, { content, translate });
    }
  }
}
