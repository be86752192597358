# A run that succeeded costs nothing.
expect:
  wakes: false

event:
  actor: webhook:github
  headers: { x-github-event: workflow_run }
  payload:
    action: completed
    repository: { full_name: acme/shop }
    workflow_run: { id: 511, name: Deploy, conclusion: success, head_branch: main }
