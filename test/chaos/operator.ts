import { setTimeout as sleep } from "node:timers/promises";
import { call, headersOf } from "./client.ts";
import { bundleOf, newServiceToken } from "./fleet.ts";
import { addTo } from "./outside.ts";
import { newSecret } from "./secrets.ts";

const unlessAlreadySo = (error) => {
  if (error.status !== 409) throw error;
};

const setStatus =
  (status) =>
  (platform, { tenant, path }) =>
    call(platform, tenant, "PATCH", path, { status }).catch(unlessAlreadySo);

const store = (platform, tenant, name, data) =>
  call(platform, tenant, "POST", "~/credentials", { name, data, overwrite: true });

export const reinstall = (platform, agent) =>
  call(platform, agent.tenant, "PATCH", agent.path, bundleOf(agent, Date.now()));

const CHORES = {
  stops: [setStatus("stopped"), () => sleep(100), setStatus("active")],
  "re-installs": [reinstall],
  "new service tokens": [(platform, { tenant }) => store(platform, tenant, "svc", newServiceToken())],
  "new webhook secrets": [
    async (platform, { tenant }) => {
      const webhook_secret = newSecret();
      await store(platform, tenant, "hook", { webhook_secret });
      tenant.hookSecret = webhook_secret;
    },
  ],
};

/** A person who keeps changing things, and repeats each command until it succeeds. */
export function operatorOf(agents, dice, search) {
  const done = new Map();
  let chore;

  async function finishChore(platform) {
    while (chore?.steps.length > 0 && !platform.signal.aborted) {
      await chore.steps[0](platform, chore.agent).then(
        () => chore.steps.shift(),
        () => sleep(50),
      );
    }
    if (chore?.steps.length !== 0) return;
    addTo(done, chore.name);
    chore = undefined;
  }

  return {
    done,
    finishChore,
    async meddle(platform) {
      while (!platform.signal.aborted) {
        const [name, steps] = dice.pick(Object.entries(CHORES));
        chore ??= { name, steps: [...steps], agent: dice.pick(agents) };
        await finishChore(platform);
        await sleep(dice.between(200, 1200), undefined, platform).catch(() => {});
      }
    },
    /** Follows one agent's live stream until the platform dies. */
    async watch(platform) {
      const { tenant, id } = dice.pick(agents);
      const url = `${platform.apiUrl}/v1/workspaces/${tenant.workspaceId}/zombies/${id}/events/stream`;
      let text = "";
      try {
        const { body } = await fetch(url, {
          headers: await headersOf(platform, tenant),
          signal: platform.signal,
        });
        for await (const piece of body.pipeThrough(new TextDecoderStream())) text += piece;
      } catch {
        // Every stream ends with a kill.
      }
      search("a live stream", text);
    },
  };
}
