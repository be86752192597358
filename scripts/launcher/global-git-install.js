import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

/**
 * Mends `npm install --global <git URL>`. To build the package, npm runs `npm install` in a temporary clone. That
 * inherits --global, and replaces the folder that the outer npm is filling with a link to the clone.
 *
 * This puts a folder back. It is still empty only because package.json has `bundleDependencies`, which makes npm
 * unpack the package before its dependencies.
 */
export function mendGlobalGitInstall() {
  const {
    _PACOTE_NO_PREPARE_: isGitInstall,
    npm_config_global_prefix = "",
    npm_package_name = "",
  } = process.env;
  const folder = join(npm_config_global_prefix, "lib/node_modules", npm_package_name);
  if (!isGitInstall || !existsSync(folder) || realpathSync(folder) !== process.cwd()) return;
  unlinkSync(folder);
  mkdirSync(folder);
}
