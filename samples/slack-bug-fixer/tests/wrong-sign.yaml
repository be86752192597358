# A one-line bug gets a fix on a branch, and its pull request waits for a person.
expect:
  calls:
    - git.commit
    - { tool: github.open_pr, times: 1, gated: true }
    - slack.reply

event:
  actor: webhook:slack
  payload:
    type: event_callback
    event:
      type: app_mention
      channel: C0BUGS
      ts: "1767225600.000100"
      text: <@U0ZOMBIE> order totals are too low. It looks as if the tax is taken off.

run:
  - calls:
      - tool: slack.react
        arguments: { channel: C0BUGS, timestamp: "1767225600.000100", name: eyes }
      - tool: git.read
        arguments: { owner: acme, repo: shop }
        result: { files: [README.md, src/total.ts] }
  - calls:
      - tool: git.read
        arguments: { owner: acme, repo: shop, path: src/total.ts }
        result: "export const total = (price, tax) => price - tax;"
  - calls:
      - tool: git.branch
        arguments: { owner: acme, repo: shop, branch: fix/add-tax }
      - tool: git.commit
        arguments:
          owner: acme
          repo: shop
          branch: fix/add-tax
          message: Add the tax to totals
          files:
            - { path: src/total.ts, old_text: price - tax, new_text: price + tax }
  - calls:
      - tool: github.open_pr
        arguments:
          { owner: acme, repo: shop, head: fix/add-tax, title: Add the tax to totals, body: I ran no tests. }
        gated: true
        result: { number: 8, html_url: "https://github.com/acme/shop/pull/8" }
  - calls:
      - tool: slack.reply
        arguments:
          { channel: C0BUGS, thread_ts: "1767225600.000100", text: "https://github.com/acme/shop/pull/8" }
  - text: The tax was subtracted. The fix is in pull request 8.
