import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Approval } from "../../src/history/shapes.ts";
import { toneOf } from "../../src/wording/states.ts";
import { ApiError, api } from "../api.ts";
import { useAgent } from "../hooks/use-agent.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { CarefulButton } from "./careful-button.tsx";
import { Dialog } from "./dialog.tsx";
import { Diff } from "./diff.tsx";
import { Field } from "./fields.tsx";
import { AlreadyShown } from "./form.tsx";
import { Notice, WithCommands } from "./notice.tsx";
import { Chips } from "./state.tsx";
import { Steady } from "./steady.tsx";
import { Time } from "./time.tsx";
import { Values } from "./values.tsx";
import { WaitsForResume } from "./waits-for-resume.tsx";

const APPROVAL = "/v1/workspaces/{workspace_id}/approvals/{gate_id}";

interface Decision {
  outcome: Approval["status"];
  resolved_by: string;
  resolved_by_name?: string;
  /** It was made on this card. */
  isOwn?: boolean;
}

interface Props {
  approval: Approval;
  /** It no longer waits, so someone has decided it. */
  isGone?: boolean;
  onDecided?(): Promise<unknown>;
  /** False where the page itself says that a stopped agent must be resumed. */
  offersResume?: boolean;
}

function decisionOf({ status, resolved_by, resolved_by_name }: Approval): Decision | undefined {
  return status === "pending" ? undefined : { outcome: status, resolved_by, resolved_by_name };
}

/** Approvals that wait. One that is decided, here or elsewhere, keeps its place and says by whom. */
export function ApprovalList({
  approvals,
  none,
  ...ofCards
}: Pick<Props, "onDecided" | "offersResume"> & { approvals: Approval[]; none?: VNode }): VNode {
  return (
    <Steady items={approvals} keyOf={({ gate_id }) => gate_id} lasting>
      {(rows) =>
        rows.length === 0
          ? none
          : rows.map(({ key, item, isGone }) => (
              <ApprovalCard key={key} approval={item} isGone={isGone} {...ofCards} />
            ))
      }
    </Steady>
  );
}

/** A parked call. Its buttons stand below the whole of its arguments. */
export function ApprovalCard({ approval, isGone, onDecided, offersResume = true }: Props): VNode {
  const {
    params: { workspace_id },
    pathTo,
    can,
    approvals,
    personOf,
  } = useWorkspace();
  // A decision replaces `detail` with its reason, and the card must go on showing what was asked.
  const [asked] = useState(approval);
  const { gate_id, zombie_name, event_id, proposed_action, evidence, detail, hosts = [], preview } = asked;
  const params = { workspace_id, gate_id };
  const [learned, setLearned] = useState<Decision>();
  const decision = learned ?? decisionOf(approval);

  useEffect(() => {
    if (!isGone) return;
    api(`GET ${APPROVAL}`, { params: { workspace_id, gate_id } }).then(
      (latest) => setLearned((known) => known ?? decisionOf(latest)),
      // The buttons stay, and the server tells whoever presses one.
      () => {},
    );
  }, [isGone, workspace_id, gate_id]);

  async function decide(verb: "approve" | "deny", reason?: string): Promise<void> {
    try {
      setLearned({ ...(await api(`POST ${APPROVAL}:${verb}`, { params, body: { reason } })), isOwn: true });
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== "UZ-APPROVAL-006") throw error;
      setLearned(error.body as Decision);
      // Failing keeps the dialog open, where the person is looking.
      if (verb === "deny") throw new AlreadyShown();
    }
    await Promise.all([approvals.reload(), onDecided?.()]);
  }
  const wasWaiting = asked.status === "pending";
  const verdict =
    decision && verdictOf(decision, personOf(decision.resolved_by, decision.resolved_by_name), wasWaiting);

  return (
    <article class="panel padded stack snug">
      <div>
        <h3>
          <a href={pathTo(zombie_name, event_id)}>{zombie_name}</a> {wasWaiting ? "asks" : "asked"} for{" "}
          <code>{proposed_action}</code>
        </h3>
        <p class="soft small">
          {asked.blast_radius}. {wasWaiting && <WithCommands text={detail} />}
        </p>
      </div>
      {asked.reason && (
        <p class="verbatim">
          <span class="soft">The agent says: </span>
          {asked.reason}
        </p>
      )}
      {hosts.length > 0 && (
        <p class="row soft small">
          Goes to <Chips of={hosts} />
        </p>
      )}
      <Values of={evidence} />
      {preview && <Diff title="What it would change" lines={preview.trimEnd().split("\n")} />}
      <div class="row decision">
        {can("operator") && !decision && (
          <CarefulButton action="Approve" onSubmit={() => decide("approve")} />
        )}
        {can("operator") && (
          <Dialog
            label={decision ? undefined : "Deny"}
            title={`Deny ${proposed_action}?`}
            action="Deny it"
            danger
            inactive={decision !== undefined}
            onSubmit={(field) => decide("deny", field("reason") || undefined)}
          >
            <Field
              label="Reason (optional)"
              name="reason"
              required={false}
              maxLength={4096}
              help="The agent is told."
            />
            {decision && !decision.isOwn && <Notice tone="warn">{verdict} Your denial has no effect.</Notice>}
          </Dialog>
        )}
        <p role="status" class={decision ? `verdict ${toneOf(decision.outcome)}` : "soft small"}>
          {verdict ?? (
            <span aria-live="off">
              {!can("operator") && "An operator or an admin decides this. "}
              Times out <Time at={asked.timeout_at} />
            </span>
          )}
        </p>
      </div>
      {!wasWaiting && detail && <p class="soft small verbatim">Reason: {detail}</p>}
      {offersResume && wasWaiting && decision?.outcome === "approved" && <IfStopped name={zombie_name} />}
    </article>
  );
}

function verdictOf({ outcome, isOwn }: Decision, person: string, wasWaiting: boolean): string {
  if (outcome === "timed_out") return "Nobody decided in time, so the call was never made.";
  if (outcome === "auto_killed") return "A gate refused it, and paused the agent.";
  if (isOwn) return `You ${outcome} this.`;
  return `${wasWaiting ? "Already" : "It was"} ${outcome} by ${person}.`;
}

function IfStopped({ name }: { name: string }): VNode | null {
  const { value: agent, reload } = useAgent(name);
  return agent ? <WaitsForResume agent={agent} onResumed={reload} /> : null;
}
