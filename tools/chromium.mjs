import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Playwright's launch options for the Chromium that CHROMIUM names, or else the one on the PATH. */
export function launchOptions() {
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error("Chromium is not on the PATH. Install it, or set CHROMIUM to its path.");
  // WebGL is emulated. The rest of the page is far quicker drawn directly than through that emulation.
  return {
    executablePath,
    args: [
      "--enable-unsafe-swiftshader",
      "--disable-gpu-rasterization",
      "--disable-gpu-compositing",
      "--disable-background-networking",
    ],
  };
}
