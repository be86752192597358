# A message that does not mention the app does not wake it.
expect:
  wakes: false

event:
  actor: webhook:slack
  payload:
    type: event_callback
    event: { type: message, channel: C0BUGS, ts: "1767225600.000200", text: Good morning }
