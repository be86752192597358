import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a file that ships with the package. Both cli/local and dist/cli are two folders deep. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export function readPackageFile(path: string): string {
  return readFileSync(packagePath(path), "utf8");
}
