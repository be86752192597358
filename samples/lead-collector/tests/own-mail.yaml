# Mail that the inbox sent does not wake the agent.
expect:
  wakes: false

event:
  actor: webhook:agentmail
  payload:
    event_type: message.sent
    send: { inbox_id: sales@agentmail.to, message_id: <2@agentmail.to> }
