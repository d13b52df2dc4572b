/** The entry of the worker that hosts a runner. It is also started from text, inside the script sandbox. */
import { answerRequests } from "./answer.js";

answerRequests();
