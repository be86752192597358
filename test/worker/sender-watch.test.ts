import { beforeEach, describe, expect, it } from "vitest";
import { FAILED_RUN, passTime, until } from "./support/agent.ts";
import { scriptModel } from "./support/outside.ts";
import { pagerOf } from "./support/pager.ts";
import { newTenant, renewed } from "./support/tenant.ts";

const HOUR = 3_600_000;
const forge = (agent) => agent.deliver(FAILED_RUN, { secret: "the-new-secret" });

let tenant;
let paged;
beforeEach(async () => {
  tenant = await renewed(await newTenant());
  paged = await pagerOf(tenant);
  scriptModel([{ text: "Done." }]);
});

async function noticesAfter(ms) {
  await passTime(ms, { restMs: 40 });
  return paged().length;
}

describe("a webhook whose secret changes on one side", () => {
  it("brings one notice a day, until a good delivery arrives", async () => {
    const agent = await tenant.installOnGithub();
    await agent.settled((await agent.deliver()).body.event_id);
    for (let count = 0; count < 5; count += 1) await forge(agent);
    await until(() => paged().length);
    expect(paged()[0].error).toMatchObject({
      code: "UZ-WH-010",
      message: expect.stringMatching(/used to pass/),
    });

    await noticesAfter(HOUR);
    await forge(agent);
    expect([await noticesAfter(22 * HOUR), await noticesAfter(2 * HOUR)]).toEqual([1, 2]);
    await agent.deliver();
    expect(await noticesAfter(72 * HOUR)).toBe(2);
  });

  it("brings none if it never worked, and has a row for each cause", async () => {
    const agent = await tenant.installOnGithub();
    await forge(agent);
    await agent.post("github", "{}");
    expect(await noticesAfter(HOUR)).toBe(0);
    expect((await agent.events()).map(({ cause }) => /has no|does not match/.exec(cause)[0])).toEqual([
      "has no",
      "does not match",
    ]);
  });
});

it("`expect_every` reports a silence, counted from the last delivery", async () => {
  const agent = await tenant.installOnGithub({}, { expect_every: "24h" });
  await noticesAfter(20 * HOUR);
  await agent.deliver({ ...FAILED_RUN, action: "requested" });
  await agent.crash();
  expect([await noticesAfter(23 * HOUR), await noticesAfter(2 * HOUR)]).toEqual([0, 1]);
  expect(paged()[0].text).toMatch(
    /needs attention: sender has gone silent.*Nothing has come from github for over 24h.*See it with `zombiectl why/s,
  );
});
