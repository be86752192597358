import type { RedactedAnswer } from "./answer.ts";

export type Fields = Record<string, unknown>;

/** With its token in the skill's own way, by its `kind`, or not at all. */
export type SignIn = "token" | "kind" | "anonymous";

/** What a token service answered. */
export interface Issued {
  secrets: Record<string, string>;
  lifetimeSeconds: number;
  /** Fields that must replace the stored ones, which are spent. */
  rotated?: Fields;
}

/** Short-lived secrets, and the hosts of the credential that they were issued for. */
export interface Token {
  id: string;
  secrets: Record<string, string>;
  hosts: string[];
  renewAt: number;
}

/** The way to a private host. */
export interface Route {
  fetch(url: string, init: RequestInit): Promise<Response>;
}

/** A credential that tools may use, and the only hosts that it may be sent to. */
export interface BoundCredential {
  name: string;
  fields: Fields;
  hosts: string[];
  /** For a kind that has a token service: the current token, or one that replaces `refused`. */
  token?(refused?: Token): Promise<Token>;
}

/** Rewrites a text, whole or as it arrives, with the same result. */
export interface TextFilter {
  text(text: string): string;
  /** Holds back only what could be the start of a secret, such as an unfinished word. */
  pieces(): { push(piece: string): string; end(): string };
}

/** Replaces secrets with markers: those that are stored, and those that are found in the text. */
export interface Redactor extends TextFilter {
  /** Replaces stored secrets only. For text that the platform uses and never shows. */
  stored: TextFilter;
  /** Whether `text` holds something that stands for a secret, in any encoding. */
  hasMarker(text: string): boolean;
  /** From now on, also replaces these secrets, which were just issued or stored. */
  learn(secrets: readonly string[]): void;
}

export interface OutboundRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: string;
  /** Expand `${secrets.NAME.FIELD}`. Off by default, so that text passed to a skill stays text. */
  expandSecrets?: boolean;
  /** Headers made from a credential. They are sent only to the hosts that it is bound to. */
  auth?: {
    credential: string;
    /** Signs in with its token. Not called for a credential that signs in by its kind, or not at all. */
    headers(fields: Fields): Record<string, string>;
    /** Made from its settings, such as a tenant, and sent however it signs in. */
    extraHeaders?(fields: Fields): Record<string, string>;
  };
  /** The credential whose kind signs the request. With `expandSecrets`, by default the one bound to its host. */
  credential?: string;
  /** How long the service may stay silent, before its answer and within it. 30 seconds by default. */
  timeoutMs?: number;
  /** Reading more of the body than this fails with UZ-TOOL-007. 64 MiB by default. */
  maxBytes?: number;
  /** Leave found secrets in the answer's body. Only for a body that no model, person or record will see. */
  keepFoundSecrets?: boolean;
  /** Leave a byte order mark at the start of the body, as a file that will be written back needs. */
  keepBom?: boolean;
  /** Ends this request alone; the run's own signal always applies. */
  signal?: AbortSignal;
}

/** The only way out for a tool. */
export interface Firewall {
  /**
   * Resolves with any HTTP status. Throws a Problem, as may reading the body:
   * UZ-TOOL-003 when no answer came or a write's redirect led nowhere, so that the outcome is unknown;
   * UZ-FW-*, UZ-TOOL-001 or UZ-TOOL-002 when no write was sent.
   */
  send(request: OutboundRequest): Promise<RedactedAnswer>;
  /** Whether text from an answer holds a marker in place of a secret, so that it must not be sent back. */
  hasMarker(text: string): boolean;
  /** The credentials that this run may use, without their values. */
  credentials: readonly {
    name: string;
    hosts: readonly string[];
    fieldNames: readonly string[];
    signIn?: SignIn;
    /** The name of its kind, if it has one. */
    kind?: string;
    /** For building a request's URL. Never show them: a path may hold a token. */
    addresses: Record<"host" | "url" | "base_url" | "region", unknown>;
  }[];
}
