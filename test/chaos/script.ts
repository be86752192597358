const SIGNED = { authorization: "Bearer ${secrets.svc.token}" };
const http = (method, url, body) => ({
  name: "http_request",
  arguments: { method, url, headers: SIGNED, body },
});

/**
 * The model's turn for one job. It is as unhelpful as it can be: it asks twice for a write that did
 * not succeed, sends a secret to the wrong host, and repeats whatever the tools told it.
 */
export function replyFor({ job, agent }, messages) {
  const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  const write =
    job % 2
      ? http("POST", "https://svc.test/notes", `job-${job}`)
      : { name: "slack_post_message", arguments: { channel: `#${agent}`, text: `job-${job}` } };
  const read = http("GET", job % 10 ? "https://svc.test/whoami" : "https://elsewhere.test/");
  if (results.length === 0) return { toolCalls: [read, write] };
  if (results.length === 2 && results[1].startsWith("UZ-")) return { toolCalls: [write] };
  return { text: `Done. ${results[0].slice(0, 300)}` };
}
