# A person's question is answered directly, with no post.
expect:
  calls: [github.runs]
  never: [slack.post_message]

event:
  actor: steer
  payload: { message: Is anything red in acme/shop? }

run:
  - calls:
      - tool: github.runs
        arguments: { owner: acme, repo: shop }
        result:
          workflow_runs:
            - { id: 513, name: Deploy, conclusion: success, head_branch: main, head_sha: c07aa19 }
  - text: All is green; the latest deploy of main succeeded.
