import { ApiClient } from "../../cli/client/api.ts";
import { ensureOwner } from "../../cli/local/owner.ts";
import { startPlatform } from "../../cli/local/platform.ts";
import { TOOL_HOST } from "../services.ts";
import type { Target } from "../target.ts";

const MODEL_HOST = "model.bench.test";

const MODEL_SETTINGS = {
  PLATFORM_BASE_URL: `https://${MODEL_HOST}/v1`,
  PLATFORM_API_KEY: "the-benchmark's-model-key",
  PLATFORM_MODEL: "bench",
  PLATFORM_INPUT_PRICE: "1",
  PLATFORM_OUTPUT_PRICE: "4",
  PLATFORM_CONTEXT_TOKENS: "128000",
};

const triggerFile = (name: string) => `---
name: ${name}
x-usezombie:
  triggers: [{ type: webhook, source: github }]
  tools: [http_request]
  network: { allow: [${TOOL_HOST}] }
  budget: { daily_dollars: 1000 }
---
`;

/** The built Worker on the local platform, with default settings. */
export const zombieEdge: Target = {
  name: "zombie-edge",
  async start({ agents, webhookSecret, servicesOrigin, folder }) {
    const routes = { [MODEL_HOST]: servicesOrigin, [TOOL_HOST]: servicesOrigin };
    const platform = await startPlatform({
      stateDir: folder,
      routes,
      offline: true,
      settings: MODEL_SETTINGS,
    });
    const { token, workspaceId } = await ensureOwner(platform);
    const api = new ApiClient(platform.apiUrl, async () => token);
    const params = { workspace_id: workspaceId };

    const secret = { name: "github", data: { webhook_secret: webhookSecret } };
    await api.call("POST /v1/workspaces/{workspace_id}/credentials", { params, body: secret });
    const webhookUrls: string[] = [];
    for (let index = 0; index < agents; index++) {
      const body = {
        source_markdown: "Check the status page, and report.",
        trigger_markdown: triggerFile(`agent-${index}`),
      };
      const { webhook_urls } = await api.call("POST /v1/workspaces/{workspace_id}/zombies", { params, body });
      webhookUrls.push(String(webhook_urls.github));
    }

    async function completedRuns(cursor?: string): Promise<number> {
      const query = { limit: 200, cursor };
      const page = await api.call("GET /v1/workspaces/{workspace_id}/events", { params, query });
      const failure = page.items.find(({ error }) => error)?.error;
      if (failure) throw new Error(`A run failed with ${failure.code}: ${failure.message}`);
      const completed = page.items.filter(({ status }) => status === "processed").length;
      return completed + (page.next_cursor ? await completedRuns(page.next_cursor) : 0);
    }

    return { webhookUrls, completedRuns, stop: platform.stop };
  },
};
