# Anything but a qualified lead is skipped.
expect:
  never: [slack.post_message, clerk.list_users]
  reply: { contains: [Skipped] }

event:
  actor: chain:lead-collector
  payload: { from: lead-collector, result: "verdict: noise\nemail: news@example.com" }

run:
  - text: Skipped
