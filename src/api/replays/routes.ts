import { Problem } from "../../errors/problem.ts";
import { parseDraft } from "../../fleet/install.ts";
import type { ReplayRequest } from "../../zombie/replay/start.ts";
import { zombieOf } from "../../zombie/stub.ts";
import type { ResponseOf } from "../operation.ts";
import { type Call, route } from "../route.ts";
import { rehearse, replayEvent, showRecording } from "./contract.ts";

async function start(
  { env, zombie, body }: Call<typeof replayEvent> | Call<typeof rehearse>,
  { source, live }: Omit<ReplayRequest, "draft">,
): Promise<ResponseOf<typeof replayEvent>> {
  const { trigger_markdown: trigger, source_markdown: skill } = body;
  const hasDraft = (trigger ?? skill) !== undefined;
  if (hasDraft && live) {
    throw new Problem("UZ-REQ-001", "Only installed files can run live.", {
      hint: "Install them first, so that the run has a version.",
    });
  }
  const draft = hasDraft ? await parseDraft(env, zombie, { trigger, skill }) : undefined;
  const { eventId, wakes, cause } = await zombieOf(env, zombie.id).replay({ source, live, draft });
  return { event_id: eventId, dry_run: !live, wakes, cause };
}

export const replayRoutes = [
  route(replayEvent, (call) => start(call, { source: call.params.event_id, live: call.body.live })),
  route(rehearse, (call) => start(call, { source: call.body.recording, live: false })),
  route(showRecording, ({ env, zombie, params }) => zombieOf(env, zombie.id).recording(params.event_id)),
];
