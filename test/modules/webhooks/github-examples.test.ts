import definitions from "@octokit/webhooks-examples/api.github.com/index.json";
import { expect, it } from "vitest";
import { deliver, hmac, screen, sign, trigger } from "./deliver.ts";

const github = trigger("github");
const examplesOf = (event) => definitions.find(({ name }) => name === event).examples;

it("verifies every example alike as JSON and as a form, and wakes only for failed runs", async () => {
  for (const { name, examples } of definitions) {
    for (const payload of examples) {
      const { headers, body } = await sign(github, payload, name);
      const form = new URLSearchParams({ payload: body }).toString();
      const formHeaders = {
        ...headers,
        "content-type": "application/x-www-form-urlencoded",
        "x-hub-signature-256": `sha256=${hmac(form)}`,
      };
      const { compact, ...asJson } = await screen(github, { headers, body });
      expect(await screen(github, { headers: formHeaders, body: form })).toMatchObject(asJson);

      const failed =
        name === "workflow_run" &&
        payload.action === "completed" &&
        payload.workflow_run.conclusion === "failure";
      expect(asJson.verdict.action).toBe(name === "ping" ? "handshake" : failed ? "run" : "filter");
      expect(JSON.stringify(compact()).length).toBeLessThan(6000);
    }
  }
});

it.each(
  `workflow_run workflow_job check_run check_suite deployment deployment_status issues issue_comment pull_request
  pull_request_review pull_request_review_comment push release status ping repository_dispatch`.split(/\s+/),
)("guesses %s from each of its examples", async (event) => {
  for (const payload of examplesOf(event))
    expect((await sign(github, payload)).headers["x-github-event"]).toBe(event);
});

it("gives the model a run's flat fields", async () => {
  const [payload] = examplesOf("workflow_run");
  const run = payload.workflow_run;
  expect((await deliver(github, payload)).compact()).toMatchObject({
    run_url: run.html_url,
    head_sha: run.head_sha,
    head_branch: run.head_branch,
    workflow_name: run.name,
    run_id: run.id,
    repo: payload.repository.full_name,
    received_at: "2027-01-15T08:00:00Z",
  });
  const bare = { run_url: "", head_sha: "", conclusion: "", run_id: 0, attempt: 1, repo: "" };
  expect((await deliver(github, { workflow_run: {} })).compact()).toMatchObject(bare);
});

it("gives the model what a comment says and where", async () => {
  const [payload] = examplesOf("issue_comment");
  expect((await deliver(github, payload)).compact()).toMatchObject({
    event: "issue_comment",
    issue: { number: payload.issue.number, title: payload.issue.title },
    comment: { body: payload.comment.body, author: payload.comment.user.login },
  });
});

it("gives the model a deployment's status, also when a run made it", async () => {
  const payload = {
    deployment_status: { state: "failure" },
    deployment: { environment: "prod" },
    workflow_run: { id: 7 },
  };
  expect((await deliver(github, payload)).compact()).toMatchObject({
    deployment_status: { state: "failure" },
    deployment: { environment: "prod" },
    run_id: 7,
  });
});
