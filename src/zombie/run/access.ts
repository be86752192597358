import { isGuarded } from "../../agent/gates.ts";
import { hostsOfService, keyAt, permissionsOf, reaches, serviceOf } from "../../agent/permissions.ts";
import type { AgentConfig } from "../../bundle/config.ts";
import { Problem } from "../../errors/problem.ts";
import { createFirewall } from "../../firewall/firewall.ts";
import type { BoundCredential, Firewall, Redactor } from "../../firewall/types.ts";
import { skills } from "../../tools/skills/index.ts";
import type { Skill, Tool } from "../../tools/tool.ts";
import type { Zombie } from "../zombie.ts";

interface Outlet {
  signal: AbortSignal;
  isDry: boolean;
}

/** What one run may reach, and with which secrets. */
export class Access {
  readonly skills: Skill[];
  readonly tools: Tool[];
  readonly hosts: string[];
  readonly redactor: Redactor;
  readonly firewall: Firewall;
  readonly #zombie: Zombie;
  readonly #config: AgentConfig;
  readonly #credentials: BoundCredential[];
  readonly #outlet: Outlet;

  constructor(
    zombie: Zombie,
    config: AgentConfig,
    secrets: { credentials: BoundCredential[]; redactor: Redactor },
    outlet: Outlet,
  ) {
    this.#zombie = zombie;
    this.#config = config;
    this.#credentials = secrets.credentials;
    this.#outlet = outlet;
    this.redactor = secrets.redactor;
    ({
      skills: this.skills,
      tools: this.tools,
      hosts: this.hosts,
    } = permissionsOf(this.#config, zombie.grants.further, this.#credentials));
    this.firewall = this.#firewall();
  }

  /** For a raw request that no gate has seen: it may only read from a service whose operations are guarded. */
  firewallForRaw(request: { method: string; url: string }): Firewall {
    return this.#firewall((host, method) => {
      const guarded = skills.find(
        (skill) =>
          reaches(hostsOfService(serviceOf(skill), this.#credentials), host) &&
          isGuarded(this.#config, skill),
      );
      if (!guarded || (["GET", "HEAD"].includes(method) && !guarded.writesOnGet?.(request.url))) return;
      throw new Problem(
        "UZ-TOOL-008",
        `TRIGGER.md guards ${guarded.name}'s operations, so raw HTTP may only read from ${host}.`,
        {
          hint: `Use the ${guarded.name} skill, or add a rule for http_request to ${keyAt(this.#config, "gates")}.`,
        },
      );
    });
  }

  #firewall(alsoCheck?: (host: string, method: string) => void): Firewall {
    return createFirewall({
      allowedHosts: this.hosts,
      credentials: this.#credentials,
      redactor: this.redactor,
      ...this.#outlet,
      allowLine: this.#config.lines["network.allow"],
      checkHost: (host, method) => {
        this.#checkGrant((service) => reaches(hostsOfService(service, this.#credentials), host));
        alsoCheck?.(host, method);
      },
    });
  }

  /** The firewall would refuse the call later, but by then a gate may have asked a person about it. */
  checkGrantFor(tool: Tool): void {
    const skill = this.skills.find(({ operations }) => operations.includes(tool));
    if (skill) this.#checkGrant((service) => service === serviceOf(skill));
  }

  /** Looks at the grants as they are now, so that a revocation also stops a run in flight. */
  #checkGrant(isNeeded: (service: string) => boolean): void {
    const { grants, profile } = this.#zombie;
    const withheld = grants.all.find(({ service, status }) => status !== "approved" && isNeeded(service));
    if (!withheld) return;
    const { service, status } = withheld;
    throw new Problem(
      status === "pending" ? "UZ-GRANT-002" : "UZ-GRANT-003",
      `The grant for ${service} is ${status}.`,
      {
        hint: `An operator can run \`zombiectl grant approve --zombie ${profile.config.name} ${service}\`.`,
      },
    );
  }
}
