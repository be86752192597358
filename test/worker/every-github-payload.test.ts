import examples from "@octokit/webhooks-examples/api.github.com/index.json?raw";
import { sign } from "@octokit/webhooks-methods";
import { expect, it } from "vitest";
import { scriptModel } from "./support/outside.ts";
import { newTenant, WEBHOOK_SECRET } from "./support/tenant.ts";

const ENCODINGS = {
  "application/json": (json) => json,
  "application/x-www-form-urlencoded": (json) => new URLSearchParams({ payload: json }).toString(),
};

it.each(Object.keys(ENCODINGS))(
  "every published GitHub payload, as %s, gets a 2xx and a recorded outcome",
  async (type) => {
    scriptModel([{ text: "Done." }]);
    const tenant = await newTenant();
    const agent = await tenant.installOnGithub({}, { events: ["workflow_run", "deployment_status"] });
    const deliveries = JSON.parse(examples).flatMap(({ name, examples }) =>
      examples.map((payload) => ({ name, payload })),
    );

    for (const { name, payload } of deliveries) {
      const body = ENCODINGS[type](JSON.stringify(payload));
      const signature = await sign(WEBHOOK_SECRET, body);
      const headers = {
        "content-type": type,
        "x-github-event": name,
        "x-github-delivery": crypto.randomUUID(),
        "x-hub-signature-256": signature,
      };
      const answer = await agent.post("github", body, headers);
      expect([200, 202], name).toContain(answer.status);
      if (answer.status === 202) await agent.settled(answer.body.event_id);
    }

    const newest = await agent.events();
    const events = [...newest, ...(await agent.events(`cursor=${newest.at(-1).cursor}`))];
    expect(deliveries.length).toBeGreaterThan(300);
    expect(events.reduce((sum, { count = 1 }) => sum + count, 0)).toBe(deliveries.length);
    expect(new Set(events.map(({ status }) => status))).toEqual(
      new Set(["processed", "filtered", "ignored"]),
    );
  },
);
