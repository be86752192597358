import { existsSync } from "node:fs";
import { filesOf } from "../bundles/files.ts";
import { type Bundle, parseFiles } from "../bundles/read.ts";
import { readAgentUnderTest } from "../cases/read.ts";
import { usageError } from "../frame/errors.ts";
import type { Session } from "../frame/session.ts";
import { modelSettings } from "../local/owned-platform.ts";
import { listed } from "../output/format.ts";
import { modelNamed, NO_MODEL } from "./models.ts";
import type { Eval } from "./read.ts";
import type { Candidate } from "./report.ts";

interface Choice {
  models: string[];
  withoutModel: boolean;
  against: string | undefined;
}

/** The files of a folder, or of an installed version such as `v3`. */
async function readOtherVersion(session: Session, evals: Eval[], against: string): Promise<Bundle> {
  const agents = [...new Set(evals.map(({ bundle }) => bundle.config.name))];
  if (agents.length > 1)
    throw usageError(
      `--against compares one agent, and these cases are of ${listed(agents)}.`,
      "Name one's folder.",
    );
  const [, version] = /^v?(\d+)$/i.exec(against) ?? [];
  if (!version || existsSync(against)) return readAgentUnderTest(against, session.flags.env);
  const installed = await session.api.call(
    "GET /v1/workspaces/{workspace_id}/zombies/{zombie_id}/versions/{version}",
    { params: { ...(await session.agent(agents[0] ?? "")), version } },
  );
  return parseFiles(filesOf(installed), { wereInstalled: true });
}

/** Each model with each version. The others are compared with the first. */
export async function chooseCandidates(
  session: Session,
  evals: Eval[],
  choice: Choice,
): Promise<Candidate[]> {
  const { withoutModel, against } = choice;
  const named = (typed?: string): Candidate => {
    const model = modelNamed(modelSettings(), typed);
    return { model, label: typed ?? evals[0]?.bundle.config.model ?? String(model.fields.model) };
  };
  const real = () => (choice.models.length > 0 ? choice.models.map((typed) => named(typed)) : [named()]);
  const models = withoutModel ? [{ model: NO_MODEL, label: "these files" }] : real();
  if (against === undefined) return models;

  const bundle = await readOtherVersion(session, evals, against);
  return models.flatMap(({ model, label }) => {
    const suffix = models.length > 1 ? ` with ${label}` : "";
    return [
      { model, bundle, label: against + suffix },
      { model, label: `these files${suffix}` },
    ];
  });
}
