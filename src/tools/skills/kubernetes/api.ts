import { z } from "zod";
import { isProblem } from "../../../errors/problem.ts";
import { type Call, type Caller, NotFound, type Service, sendForJson } from "../client/client.ts";
import { path } from "../client/path.ts";
import { type Readers, sendForRecords } from "../client/stream-json.ts";

const PAGE_SIZE = 500;
const MAX_PAGES = 40;
export const MAX_ITEMS = PAGE_SIZE * MAX_PAGES;

export const KUBERNETES: Service = {
  name: "kubernetes",
  title: "Kubernetes",
  hosts: [],
  prefix: () => "",
  // Rancher and the like serve a cluster under a path.
  installedUnder: (copied) => copied,
  hints: {
    403: "Go on without it, and say which permission the agent's role lacks.",
    404: "Check the name and the namespace with kubernetes.list.",
    422: "The object may have changed since it was read. Look at it again.",
  },
};

/** The server decodes an escaped slash before it routes, so a name that held one could reach any other path. */
export const objectName = z.string().regex(/^[^/%\s]{1,253}$/, "Give a plain name, without a slash");

export interface Resource {
  /** `v1` for the core group, or else `group/version`. */
  apiVersion: string;
  plural: string;
}

export const core = (plural: string): Resource => ({ apiVersion: "v1", plural });
export const apps = (plural: string): Resource => ({ apiVersion: "apps/v1", plural });

export function pathOf({ apiVersion, plural }: Resource, namespace?: string, name?: string): string {
  const root = [apiVersion.includes("/") ? "apis" : "api", ...apiVersion.split("/")];
  return path`/${[...root, ...(namespace ? ["namespaces", namespace] : []), plural, ...(name ? [name] : [])]}`;
}

/** Resolves with undefined if the object does not exist. */
export async function find<Found>(caller: Caller, objectPath: string): Promise<Found | undefined> {
  try {
    return await sendForJson<Found>(KUBERNETES, caller, { path: objectPath });
  } catch (error) {
    if (error instanceof NotFound) return undefined;
    throw error;
  }
}

/** Reads a list page by page, up to MAX_ITEMS. Resolves with whether that was all of it. */
export async function readPages(caller: Caller, call: Call, readers: Readers): Promise<boolean> {
  let next: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const query = { ...call.query, limit: PAGE_SIZE, continue: next };
    next = undefined;
    const noteNext = (token: string): void => {
      next = token;
    };
    await sendForRecords(
      KUBERNETES,
      caller,
      { ...call, query },
      { ...readers, "$.metadata.continue": noteNext },
    );
    if (!next) return true;
  }
  return false;
}

export function forEachItem<Item>(caller: Caller, call: Call, use: (item: Item) => void): Promise<boolean> {
  return readPages(caller, call, { "$.items.*": use });
}

/** The items of a list for which `pick` gives something. */
export async function collect<Item, Picked>(
  caller: Caller,
  call: Call,
  pick: (item: Item) => Picked | undefined | false,
): Promise<Picked[]> {
  const picked: Picked[] = [];
  await forEachItem<Item>(caller, call, (item) => {
    const value = pick(item);
    if (value) picked.push(value);
  });
  return picked;
}

/** For one part of a report. If it cannot be read, the report says so and keeps its other parts. */
export async function orNote(what: string, lines: Promise<string[]>): Promise<string[]> {
  try {
    return await lines;
  } catch (error) {
    if (!isProblem(error)) throw error;
    return [`[Could not read ${what}. ${error.message}]`];
  }
}
