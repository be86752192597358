# A qualified lead is looked up, and the team is briefed once.
expect:
  calls:
    - clerk.list_users
    - tool: slack.post_message
      times: 1
      arguments: { channel: "#sales" }
      contains: { text: [buyer@example.com] }

event:
  actor: chain:lead-collector
  payload:
    from: lead-collector
    result: |-
      verdict: qualified
      email: buyer@example.com
      company: Example
      need: SAML for 200 staff.

run:
  - calls:
      - tool: clerk.list_users
        arguments: { email_address: buyer@example.com }
        result: { users: [] }
      - tool: clerk.list_users
        arguments: { query: example.com }
        result: { users: [] }
  - calls:
      - tool: slack.post_message
        arguments:
          channel: "#sales"
          text: "**New lead: Example** (buyer@example.com)\n**Needs:** SAML for 200 staff.\n**With us:** no account."
  - text: I briefed the team on Example.
