import { fileURLToPath } from "node:url";

/** The installed package's folder, which holds samples/ and dist/. The build puts all CLI code in dist/cli. */
export const packageRoot = fileURLToPath(new URL("../..", import.meta.url));
