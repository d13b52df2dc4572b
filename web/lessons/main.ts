/** lesson.js: brings a built lesson or index to life, and defines <nestbox-lesson> for authors' own pages. */
import { startContents } from "./contents.js";
import { NestboxLesson, startLesson } from "./lesson-element.js";

const built = document.querySelector("main.lesson");
const [contents, progress] = [".contents", ".progress"].map((selector) => built?.querySelector(selector));
if (built) startLesson(built);
if (contents && progress) startContents(contents, progress);
if (!customElements.get("nestbox-lesson")) customElements.define("nestbox-lesson", NestboxLesson);
