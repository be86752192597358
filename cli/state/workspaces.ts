import * as v from "valibot";
import { StateFile } from "./state-file.ts";

const file = new StateFile(
  "workspaces.json",
  v.object({
    version: v.literal(1),
    platforms: v.record(v.string(), v.object({ current_workspace_id: v.string() })),
  }),
  { version: 1, platforms: {} },
);

export function activeWorkspace(apiUrl: string): string | undefined {
  return file.read().platforms[apiUrl]?.current_workspace_id;
}

export function setActiveWorkspace(apiUrl: string, workspaceId: string | undefined): Promise<void> {
  return file.update(({ platforms }) => {
    if (workspaceId === undefined) delete platforms[apiUrl];
    else platforms[apiUrl] = { current_workspace_id: workspaceId };
  });
}
