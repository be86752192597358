import { z } from "zod";
import type { Callable, Catalog } from "./bundle/parse-context.ts";
import { METHODS } from "./firewall/request.ts";
import { tools } from "./tools/index.ts";
import { serviceOfCredential } from "./tools/skills/binding.ts";
import { http } from "./tools/skills/http.ts";
import { skills } from "./tools/skills/index.ts";
import type { Tool } from "./tools/tool.ts";
import { senders } from "./webhooks/senders/index.ts";

function callable({ name, parameters, request, onlyReads, effect, defaultGate }: Tool): Callable {
  return {
    name,
    argumentNames: parameters instanceof z.ZodObject ? Object.keys(parameters.shape) : undefined,
    methods: request && METHODS,
    onlyReads,
    isGatedByDefault: defaultGate !== undefined,
    inspect(args) {
      const { data = args, error } = parameters.safeParse(args);
      const issues = error?.issues.filter(({ path }) => path.length > 0) ?? [];
      return {
        isRead: effect({ method: "GET", ...Object(data) }) === "read",
        faults: issues.map(({ path, message }) => ({ name: String(path[0]), message })),
      };
    },
  };
}

/** What a bundle may name, taken from the lists that the platform runs on. */
export const catalog: Catalog = {
  tools: tools.map(callable),
  skills: skills.map((skill) => ({
    name: skill.name,
    service: skill === http ? undefined : (skill.service ?? skill.name),
    hosts: skill.hosts,
    operations: skill.operations.map(callable),
  })),
  senders: senders.map(({ name }) => name),
  eventNamesOf: (source) => senders.find(({ name }) => name === source)?.eventNames,
  serviceOfCredential: (name) => serviceOfCredential(name)?.name,
};
