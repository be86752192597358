import type { V4WorkerOptionsShape } from "miniflare";

export interface Migration {
  name: string;
  statements: string[];
}

/** What the build learns from wrangler.toml, kept in dist/local/manifest.json. */
export interface Manifest {
  worker: V4WorkerOptionsShape & { name: string };
  databases: { binding: string; migrations: Migration[] }[];
}
