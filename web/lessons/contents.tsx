import { render } from "preact";
import { languageAt } from "../element/surroundings.js";
import { forget, isDone } from "./storage.js";
import { WORDS } from "./words.js";

/** Marks in the list of lessons how far the reader has come. */
export function startContents(list: Element, footer: Element): void {
  const words = WORDS[languageAt(list)];
  const lessons = [...list.querySelectorAll<HTMLElement>("[data-tasks]")].map((item) => ({
    item,
    tasks: (item.dataset.tasks as string).split(" "),
  }));
  const allTasks = lessons.flatMap(({ tasks }) => tasks);
  const clear = () => {
    forget(allTasks);
    update();
  };
  const update = () => {
    for (const { item, tasks } of lessons) {
      const done = tasks.filter(isDone).length;
      const whole = item.classList.toggle("done", done === tasks.length);
      (item.querySelector(".state") as HTMLElement).textContent = whole
        ? words.done
        : done > 0
          ? `${done} / ${tasks.length}`
          : "";
    }
    const finished = lessons.filter(({ tasks }) => tasks.every(isDone)).length;
    const summary = allTasks.some(isDone) && (
      <>
        {words.progress(finished, lessons.length)}{" "}
        <button type="button" onClick={clear}>
          {words.clear}
        </button>
      </>
    );
    render(summary, footer);
  };
  update();
  // Going back shows the page as it was left, and another tab may have gone on.
  addEventListener("pageshow", update);
  addEventListener("storage", update);
}
