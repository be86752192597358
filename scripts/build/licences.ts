import { existsSync, globSync, readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import manifest from "../../package.json" with { type: "json" };

const SHIPPED_SOURCE = ["{src,workers,cli,dashboard}/**/*.{ts,tsx}", "scripts/build/demo.ts"];

const read = (path: string): string => readFileSync(path, "utf8");

/** The folders of the libraries that shipped code imports, and of all that they depend on. */
function bundledFolders(): string[] {
  const source = globSync(SHIPPED_SOURCE).map(read).join("\n");
  const imported = Object.keys(manifest.devDependencies).filter((name) =>
    new RegExp(`(from |import\\()"${name}["/]`).test(source),
  );
  const folders = new Set(imported.map((name) => `node_modules/${name}`));
  for (const folder of folders) {
    for (const name of Object.keys(JSON.parse(read(`${folder}/package.json`)).dependencies ?? {})) {
      const found = [`${folder}/node_modules/${name}`, `node_modules/${name}`].find(existsSync);
      if (found) folders.add(found);
    }
  }
  return [...folders].sort();
}

/** Bundling copies other people's code into the package, and their licences ask that their notices go with it. */
export async function buildLicences(): Promise<void> {
  const notices = bundledFolders().map((folder) => {
    const { name, version, license = "see its files" } = JSON.parse(read(`${folder}/package.json`));
    const texts = globSync(`${folder}/{[Ll][Ii][Cc][Ee][Nn],NOTICE}*`).map(read);
    return [`==== ${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  await mkdir("dist", { recursive: true });
  await writeFile("dist/THIRD-PARTY-LICENCES.txt", notices.join("\n\n"));
}
