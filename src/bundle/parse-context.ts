/** A tool, or one operation of a skill. */
export interface Callable {
  /** `calculator`, `slack.post_message`. */
  name: string;
  /** Undefined when they are not known in advance. */
  argumentNames?: readonly string[];
  /** For a tool that sends raw HTTP: the methods that it can use. */
  methods?: readonly string[];
  onlyReads?: boolean;
  isGatedByDefault?: boolean;
  /** Whether a call with these arguments only reads, and what is wrong with each argument. */
  inspect?(args: Record<string, unknown>): { isRead: boolean; faults: { name: string; message: string }[] };
}

export interface CatalogSkill {
  name: string;
  /** The service whose credential it uses. Undefined for the skill that sends raw HTTP. */
  service?: string;
  hosts: readonly string[];
  operations: readonly Callable[];
}

/** The events that a sender is known to send, in lower case. */
export interface EventNames {
  actionsByType: Record<string, readonly string[] | "any">;
  hasOtherTypes?: boolean;
}

/** What the platform offers. */
export interface Catalog {
  tools: readonly Callable[];
  skills: readonly CatalogSkill[];
  senders: readonly string[];
  eventNamesOf(source: string): EventNames | undefined;
  serviceOfCredential(name: string): string | undefined;
}

export interface StoredCredential {
  name: string;
  hosts: readonly string[];
  fields: readonly string[];
  isProvider: boolean;
}

/** What only the server knows. */
export interface WorkspaceFacts {
  credentials: readonly StoredCredential[];
  /** The private hosts that the owner has opened to the workspace. */
  privateHosts?: readonly string[];
  /** Each installed agent's `chain`, by its name. */
  chains: Record<string, readonly string[]>;
}

export interface ParseOptions {
  /** The files may be an earlier version or an export, so what only a later release refuses is a warning. */
  wereInstalled?: boolean;
}

export interface ParseContext extends ParseOptions {
  catalog: Catalog;
  workspace: WorkspaceFacts | undefined;
}
