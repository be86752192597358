import type { ResultsPort } from "../../tools/results.ts";
import type { ToolContext } from "../../tools/tool.ts";
import { seqOf } from "../event.ts";
import { partsOf } from "../intake/coalesce.ts";
import { schedulesPort } from "../scheduling.ts";
import type { ToolEntry } from "../store/journal.ts";
import type { Zombie } from "../zombie.ts";
import { type Run, rootIdOf } from "./context.ts";

/** The whole of every delivery behind an event, spread over lines so that it can be searched. */
function payloadOf(zombie: Zombie, seq: number): string {
  const seqs = [seq, ...partsOf(zombie, seq).map((part) => part.seq)];
  return seqs
    .map((each) => JSON.stringify(JSON.parse(zombie.inbox.bodyOf(each) || "null"), null, 1))
    .join("\n");
}

/** The payload is copied among the results only when the model first looks for it. */
function resultsPort({ zombie, event, access }: Run): ResultsPort {
  const seq = seqOf(rootIdOf(event));
  const port = zombie.results.port(seq);
  const stored = (id: string): string => {
    if (id === "payload") port.store(id, access.redactor.text(payloadOf(zombie, seq)));
    return id;
  };
  return {
    ...port,
    search: (id, query, options) => port.search(stored(id), query, options),
    read: (id, range) => port.read(stored(id), range),
  };
}

export function toolContext(
  run: Run,
  { callId, startedAt }: ToolEntry,
  delegate: ToolContext["delegate"],
): ToolContext {
  const { zombie, event, config, access, controller } = run;
  const redact = (text: string): string => access.redactor.text(text);
  return {
    agent: { id: zombie.profile.id, name: config.name },
    eventId: event.id,
    callId,
    startedAt,
    signal: controller.signal,
    firewall: access.firewall,
    results: resultsPort(run),
    memory: zombie.memoryPort(redact, rootIdOf(event)),
    schedules: schedulesPort(zombie, redact),
    claim: (marks) => zombie.marks.claim(marks),
    delegate,
    requestGrant: (service, reason) => ({
      status: zombie.grants.request(service, redact(reason)).grant.status,
    }),
  };
}
