export type LinkFault = "cut" | "damaged" | "newer" | "tooBig" | "invalid";

/** A link that cannot be made or opened. The message is in English; an interface can word its own from `reason`. */
export class LinkError extends Error {
  override name = "LinkError";
  readonly reason: LinkFault;
  /** For "invalid", the place and the cause. */
  readonly detail: string;

  constructor(reason: LinkFault, message: string, detail = "") {
    super(detail ? `${message}\n${detail}` : message);
    this.reason = reason;
    this.detail = detail;
  }
}
