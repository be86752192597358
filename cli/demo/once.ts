import { CliError } from "../frame/errors.ts";
import { commandLines } from "../local/command-lines.ts";
import { modelSettings, withPlatform } from "../local/owned-platform.ts";
import { serveHosts } from "../local/serve-hosts.ts";
import { liveModel, throwAwayFolder } from "../local/throw-away.ts";
import { print, printJson, printNote } from "../output/print.ts";
import { bold } from "../output/text.ts";
import { startIncident } from "./play.ts";
import { setStage } from "./stage.ts";

/** Runs `zombiectl demo`: one incident, on a platform that is gone afterwards. */
export async function playOnce({ live, json }: { live: boolean; json: boolean }): Promise<void> {
  const stateDir = throwAwayFolder();
  const stage = setStage(stateDir);
  const { routes, close } = await serveHosts(stage.hosts);
  const options = { stateDir, routes, offline: !live, settings: live ? modelSettings() : {} };

  const { event, posts } = await withPlatform(options, async (platform) => {
    const incident = await startIncident(
      platform,
      stage,
      live ? await liveModel(platform, "--live") : undefined,
    );
    return incident.narrate(json ? printNote : print);
  }).finally(close);

  if (event.status !== "processed" || posts.length === 0) {
    const { code, message, hint } = event.error ?? {
      code: "NO_DIAGNOSIS" as const,
      message: "Nothing reached Slack.",
    };
    throw new CliError(code, message, { hint });
  }
  if (json) return printJson({ scripted: !live, event, slack_posts: posts });
  print(
    bold("Try these next"),
    ...commandLines({
      "The same on a platform that keeps running, where you can talk to the agent": "dev --demo",
      "Start an agent of your own from this sample": "init platform-ops",
    }),
  );
}
