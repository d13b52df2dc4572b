import { type Camera, Vector3 } from "three";
import type { Pen } from "./pen.js";

/** Text over the canvas. It is made of elements, so that it is sharp in any script and is never read as markup. */
export class Labels {
  readonly element = document.createElement("div");
  readonly #point = new Vector3();

  constructor() {
    this.element.className = "nestbox-labels";
    this.element.style.cssText = "position:absolute;inset:0;overflow:hidden;pointer-events:none";
  }

  show(labels: Pen["labels"], camera: Camera, width: number, height: number): void {
    const { children } = this.element;
    while (children.length > labels.length) this.element.lastElementChild?.remove();
    while (children.length < labels.length) this.element.append(document.createElement("span"));
    for (const [i, { text, position, color }] of labels.entries()) {
      const span = children[i] as HTMLElement;
      const { x, y, z } = this.#point.set(...position).project(camera);
      if (span.textContent !== text) span.textContent = text;
      span.hidden = !(Math.abs(z) < 1);
      span.className = color ? "space" : "";
      span.style.borderColor = color ?? "";
      span.style.translate = `${(((1 + x) * width) / 2).toFixed(1)}px ${(((1 - y) * height) / 2).toFixed(1)}px`;
    }
  }
}
