import { z } from "zod";
import type { TextSource } from "../../../results/chunker.ts";
import { isoSeconds } from "../../../wording/format.ts";
import { windowArguments, windowOf } from "../../times.ts";
import { defineTool } from "../../tool.ts";
import { type Caller, send, sendForJson } from "../client/client.ts";
import { core, KUBERNETES, objectName, pathOf } from "./api.ts";
import type { Pod } from "./types.ts";

const MAX_LINES = 20_000;

export interface LogSource {
  namespace: string;
  pod: string;
  container: string;
  previous?: boolean;
  sinceTime?: string;
}

/** The container that kubectl would take. */
export function mainContainerOf({ metadata, spec }: Pod): string {
  return metadata.annotations?.["kubectl.kubernetes.io/default-container"] ?? spec.containers[0]?.name ?? "";
}

export async function openLog(
  caller: Caller,
  { namespace, pod, ...query }: LogSource,
  tailLines: number,
): Promise<TextSource> {
  const response = await send(KUBERNETES, caller, {
    path: `${pathOf(core("pods"), namespace, pod)}/log`,
    query: { ...query, tailLines, timestamps: true },
    headers: { accept: "application/json, */*" },
    streamed: true,
  });
  return response.body;
}

export const logs = defineTool({
  name: "kubernetes.logs",
  description: `The telling lines of a container's log, from its last ${MAX_LINES}.`,
  parameters: z.strictObject({
    namespace: objectName,
    pod: objectName,
    container: objectName.optional(),
    previous: z.boolean().optional().describe("Of the container that ran before the last restart"),
    since: windowArguments("").since.describe("A time ago (2h) or an ISO time"),
  }),
  effect: "read",
  async run({ since, ...args }, context) {
    const sinceTime = since && isoSeconds(windowOf({ since }, context.startedAt, since).from);
    const podPath = pathOf(core("pods"), args.namespace, args.pod);
    const container =
      args.container ?? mainContainerOf(await sendForJson(KUBERNETES, context, { path: podPath }));
    const log = await openLog(context, { ...args, container, sinceTime }, MAX_LINES);
    return `Container ${container}:\n${(await context.results.keepLog(log, { room: 5000 })).text}`;
  },
});
