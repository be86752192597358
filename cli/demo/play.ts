import type { EventRow, Frame } from "../../src/history/shapes.ts";
import { fetchEvents, isFinished } from "../client/events.ts";
import { streamRun } from "../client/stream.ts";
import { CliError } from "../frame/errors.ts";
import type { OwnedPlatform } from "../local/owned-platform.ts";
import type { Line } from "../output/print.ts";
import { OpenCalls } from "../views/open-calls.ts";
import { DEMO_AGENT, installDemoAgent } from "./agent.ts";
import { GITHUB } from "./credentials.ts";
import { failedRunPayload, githubHeaders } from "./delivery.ts";
import { callLines, closingLines, openingLines } from "./narration.ts";
import type { SlackPost, Stage } from "./stage.ts";

export interface Incident {
  /** Tells the run as it happens, and resolves when it has ended. */
  narrate(say: (...lines: Line[]) => void): Promise<{ event: EventRow; posts: SlackPost[] }>;
}

/** Sends the failed run as GitHub would, and gives the id of its event. */
async function deliver(url: string): Promise<string> {
  const body = JSON.stringify(failedRunPayload());
  const headers = githubHeaders(body, GITHUB.webhook_secret);
  const response = await fetch(url, { method: "POST", headers, body });
  if (response.status !== 202) {
    throw new CliError(
      "NOT_ACCEPTED",
      `The demo's delivery got ${response.status}: ${await response.text()}`,
    );
  }
  return (await response.json()).event_id;
}

/**
 * Installs the demo's agent and wakes it, unless a run that was cut short is still to finish.
 * With `liveModel`, the name of the platform's own model, nothing is scripted.
 */
export async function startIncident(
  { api, workspaceId }: OwnedPlatform,
  stage: Stage,
  liveModel?: string,
): Promise<Incident> {
  const webhookUrl = await installDemoAgent(api, workspaceId, liveModel !== undefined);
  const agent = { workspace_id: workspaceId, zombie_id: DEMO_AGENT };
  const { items } = await fetchEvents(api, agent, { actor: "webhook:github" });
  // A restarted run can finish before this looks, so one that ended just now counts too.
  const resumed = items.find((event) => !isFinished(event) || event.updated_at > performance.timeOrigin);
  const eventId = resumed?.event_id ?? (await deliver(webhookUrl));

  return {
    async narrate(say) {
      say(...openingLines({ liveModel, resumed: resumed !== undefined }));
      const calls = new OpenCalls();
      const event = await streamRun(api, agent, eventId, (frame: Frame) => {
        if (frame.kind === "tool_call_started") calls.start(frame);
        if (frame.kind === "tool_call_completed") say(...callLines(frame, calls.end(frame)));
      });
      const posts = stage.slackPosts().filter(({ ts }) => Number(ts) >= Math.floor(event.created_at / 1000));
      say(...closingLines(event, posts));
      return { event, posts };
    },
  };
}
