import type { VNode } from "preact";
import { api } from "../../api.ts";
import { Dialog } from "../../parts/dialog.tsx";
import { Form } from "../../parts/form.tsx";
import { navigate } from "../../router.tsx";
import type { AgentPath } from "../../shapes.ts";
import { useWorkspace } from "../../shell/workspace.ts";

export function Replay({ params }: { params: AgentPath & { event_id: string } }): VNode {
  const { pathTo } = useWorkspace();
  async function replay(live: boolean): Promise<void> {
    const { event_id } = await api(
      "POST /v1/workspaces/{workspace_id}/zombies/{zombie_id}/events/{event_id}/replay",
      { params, body: { live } },
    );
    navigate(pathTo(params.zombie_id, event_id));
  }
  return (
    <>
      <Form action="Replay as a dry run" quiet onSubmit={() => replay(false)} />
      <Dialog
        label="Replay live"
        title="Run this again for real?"
        lead="The current version runs, and its calls are really made: a message that it sent may be sent again."
        action="Run it again"
        onSubmit={() => replay(true)}
      />
    </>
  );
}
