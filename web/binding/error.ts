/** Thrown when the engine or the binding refuses a call. Nothing has changed, and the world stays usable. */
export class NestboxError extends Error {
  override name = "NestboxError";
}
