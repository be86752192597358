# An alert that has ended wakes nobody.
expect:
  wakes: false

event:
  actor: webhook:grafana
  payload:
    status: resolved
    alerts:
      - { status: resolved, labels: { alertname: HighErrors } }
