import { type LoopResult, runLoop, type Steps } from "../../agent/loop.ts";
import { explainMissing } from "../../agent/permissions.ts";
import { systemPrompt } from "../../agent/prompt.ts";
import { Toolset } from "../../agent/toolset.ts";
import type { Message } from "../../models/types.ts";
import { lazy } from "../../platform/lazy.ts";
import type { LazyTool } from "../../tools/outline.ts";
import type { Outcome } from "../events/event.ts";
import { answerChannel } from "../incidents/answer.ts";
import { brief } from "../incidents/briefing.ts";
import { joinLate, resolveCheck } from "../incidents/of-run.ts";
import { missingCalls, requiredCalls } from "./conclude.ts";
import { halt, type Run } from "./context.ts";
import { loadGather } from "./load-ahead.ts";
import { toolsOfRun } from "./mcp-servers.ts";
import { openingOf } from "./opening.ts";
import { preloader } from "./preload.ts";
import { think } from "./think.ts";

const loadAct = lazy(() => import("./act.ts"));
const preloadOnce = preloader();

/** The model did not forget such a call, and a reminder would only make it ask a person again. */
function wasUnapproved({ journal }: Run, tool: string): boolean {
  return journal.calls.some(({ name, failure }) => name === tool && failure?.code.startsWith("UZ-APPROVAL-"));
}

/** Journalled, because a restarted run has already counted the calls that the reminder led to. */
function remindOf(run: Run, turn: string): string[] {
  const key = `missing:${turn}`;
  const missing =
    run.journal.get(key, "fact")?.value ?? missingCalls(run).filter((name) => !wasUnapproved(run, name));
  if (!Array.isArray(missing) || missing.length === 0) return [];
  if (!run.journal.get(key, "fact")) run.journal.put(key, { kind: "fact", value: missing });
  return missing;
}

/** The calls of turn 3 have the keys `3.0`, `3.1` and so on. */
function hasActedAfter({ journal }: Run, prefix: string, turn: number): boolean {
  return journal.current.some(
    ({ key, entry }) =>
      entry.kind === "tool" && key.startsWith(prefix) && Number.parseInt(key.slice(prefix.length), 10) > turn,
  );
}

function gathers({ config, event }: Run): boolean {
  // A continuation has the hand-over of the run that gathered.
  if (event.envelope.carry) return false;
  return config.triggers.some((trigger) => trigger.type !== "api" && (trigger.gather || trigger.onlyIf));
}

/** Runs the agent's loop over the journal. A delegate is the same loop again, under its call's key. */
export async function converse(run: Run): Promise<LoopResult | Outcome> {
  const { config, access, provider } = run;
  const tools = await toolsOfRun(run);
  const credentials = tools.some(({ name }) => name === "http_request")
    ? access.firewall.credentials.filter(({ hosts }) => hosts.length > 0)
    : [];
  const system = access.redactor.text(
    systemPrompt({
      ...config,
      required: requiredCalls(run),
      hosts: access.hosts,
      toolNames: tools.map(({ name }) => name),
      credentials,
    }),
  );
  const context = {
    ...config.context,
    capTokens: Math.min(config.context.capTokens ?? Infinity, provider.contextTokens),
  };

  const toolsetOf = (offered: LazyTool[]): Toolset =>
    new Toolset(
      offered,
      (name) => explainMissing(config, name),
      (tool) => access.offers(tool),
    );
  const loop = (key: string, opening: Message[], offered: Toolset): Promise<LoopResult> =>
    runLoop(
      {
        key,
        system,
        opening,
        context,
        // Like the model itself, these follow the latest install, so that a retry gets a raised cap.
        generation: run.event.envelope.replay?.draft ?? run.parts.profile.config,
        tools: offered,
      },
      steps,
    );

  const delegate = async (key: string, task: string): Promise<string> => {
    const text = `Do only this sub-task, and answer with what you found:\n\n${task}`;
    const offered = toolsetOf(tools.filter(({ name }) => name !== "delegate"));
    const ending = await loop(`${key}/`, [{ role: "user", text }], offered).catch((error) =>
      halt(run, error),
    );
    return ending.finished
      ? ending.text
      : `The sub-task filled its context before it finished. Its notes:\n${ending.text}`;
  };

  const steps: Steps = {
    think: (key, prompt, measured) => think(run, key, prompt, measured),
    act: async (key, call) => (await loadAct()).act(run, key, call, (task) => delegate(key, task)),
    missingCalls: (key) => (key.includes("/") ? [] : remindOf(run, key)),
    deliver: async (key, text) =>
      key.includes("/") || !answerChannel(run) ? undefined : (await loadAct()).postAnswer(run, key, text),
    hasActedAfter: (prefix, turn) => hasActedAfter(run, prefix, turn),
  };
  if (run.event.envelope.retriedAt) {
    const { correctionAfter } = await import("../retry/correction.ts");
    steps.correction = (prefix, turn) => correctionAfter(run.journal, prefix, turn);
  }
  const toolset = toolsetOf(tools);
  const gathered = gathers(run)
    ? await (await loadGather()).gather(run, toolset, context.capTokens)
    : { text: "" };
  if ("outcome" in gathered) {
    resolveCheck(run);
    return gathered.outcome;
  }
  const withoutModel = joinLate(run);
  if (withoutModel) return withoutModel;
  await brief(run, gathered.text);
  const opening = openingOf(run, context.capTokens, gathered.text);
  // The first request needs no tool's code, so an isolate's first run loads it while the model thinks.
  const cancelPreload = preloadOnce(() => [loadAct(), ...tools.map((tool) => tool.load())]);
  return loop("", opening, toolset).finally(cancelPreload);
}
