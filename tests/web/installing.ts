import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** The code blocks of a Markdown file that are in one language. */
export const samplesOf = (page, language) =>
  [...readFileSync(page, "utf8").matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, "g"))].map(([, code]) => code);

/** What the comments after a sample's `console.log` calls say that it prints. */
export const promisedBy = (code) => [...code.matchAll(/console\.log.*\/\/ (.*)/g)].map(([, output]) => output);

/** An empty project outside the checkout. */
export function createApp() {
  const folder = mkdtempSync(join(tmpdir(), "nestbox-app-"));
  const run = (command, args, input?) => execFileSync(command, args, { cwd: folder, input, encoding: "utf8" });
  const write = (file, text) => {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  };
  write("package.json", '{ "type": "module" }');
  return {
    folder,
    run,
    write,
    runModule: (code) => run(process.execPath, ["--input-type=module"], code),

    /** Installs the packed checkout, and returns the tarball. */
    install() {
      // Some versions of npm run `prepare` in spite of --ignore-scripts, which would rebuild dist under the other tests.
      const pack = (source) => {
        const args = ["pack", resolve(source), "--ignore-scripts", "--script-shell=true", "--json"];
        return join(folder, JSON.parse(run("npm", args))[0].filename);
      };
      const tarball = pack(".");
      // The dependencies are packed from the checkout, so that no network is needed.
      const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
      const others = Object.keys(dependencies).map((name) => pack(`node_modules/${name}`));
      run("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball, ...others]);
      return tarball;
    },

    /** Stands in for installing packages that the checkout has. */
    borrow(...names) {
      for (const name of names) {
        mkdirSync(dirname(join(folder, "node_modules", name)), { recursive: true });
        symlinkSync(resolve("node_modules", name), join(folder, "node_modules", name));
      }
    },
  };
}
