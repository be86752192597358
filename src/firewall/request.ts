import { Buffer } from "node:buffer";
import { Problem } from "../errors/problem.ts";
import { clip } from "../text/clip.ts";
import { expandUrl, publicUrl } from "./address.ts";
import { assertBound, credentialNamed, type Expand, expanderFor, hasPlaceholder } from "./placeholders.ts";
import type { BoundCredential, OutboundRequest } from "./types.ts";

/** One request on the wire, with its secrets filled in. */
export interface Hop {
  method: string;
  url: URL;
  headers: Headers;
  body?: string;
  /** The headers that were made from a credential. */
  secretHeaders: string[];
  hasSecretBody: boolean;
  /** A URL that GitHub signed: it needs no entry in the allowlist, and its query is a secret. */
  isSigned?: boolean;
}

export const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"] as const;

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t -~\u0080-\u00ff]*$/;
/** The runtime sets these itself. */
const IGNORED_HEADER =
  /^(?:connection|keep-alive|content-length|transfer-encoding|te|trailer|expect|accept-encoding)$/;
/** These would change the host, path or method that was checked, or fetch an echoed secret in slices. */
const REFUSED_HEADER =
  /^(?:host|upgrade|range|forwarded|proxy-.*|x-(?:forwarded-.*|host|original-ur[il]|rewrite-url|http-method.*|method-override))$/;

export function isRead(method: string): boolean {
  return method === "GET" || method === "HEAD";
}

/** Checks a request and fills in its secrets. `admit` throws if the request may not go to that URL's host. */
export function firstHop(
  request: OutboundRequest,
  credentials: readonly BoundCredential[],
  admit: (url: URL, method: string) => void,
): Hop {
  const method = request.method.toUpperCase();
  if (!METHODS.some((known) => known === method)) {
    throw invalid(`${clip(method, 20)} is not one of the methods ${METHODS.join(", ")}.`);
  }
  if (isRead(method) && request.body) throw invalid(`A ${method} request cannot have a body.`);

  const expands = (text: string): boolean => request.expandSecrets === true && hasPlaceholder(text);
  const url = expands(request.url)
    ? expandUrl(request.url.trim(), credentials, (site) => admit(site, method))
    : publicUrl(request.url);
  if (!expands(request.url)) admit(url, method);

  const expand = expanderFor(credentials, url.host);
  const headers = new Headers({ "user-agent": "zombie-edge" });
  const secretHeaders: string[] = [];
  for (const [name, value] of Object.entries(request.headers ?? {})) {
    setHeader(headers, name, expands(value) ? expandHeader(value, expand) : value);
    if (expands(value)) secretHeaders.push(name.toLowerCase());
  }
  if (request.auth) {
    const credential = credentialNamed(credentials, request.auth.credential);
    assertBound(credential, url.host);
    for (const [name, value] of Object.entries(request.auth.headers(credential.fields))) {
      setHeader(headers, name, value);
      secretHeaders.push(name.toLowerCase());
    }
  }

  const text = request.body ?? "";
  const hasSecretBody = expands(text);
  const body = hasSecretBody ? expand(text, "body", bodyEncoder(headers.get("content-type") ?? "")) : text;
  return { method, url, headers, body: body || undefined, secretHeaders, hasSecretBody };
}

/** A model cannot encode what it never sees, so `Basic user:password` is encoded for it. */
function expandHeader(template: string, expand: Expand): string {
  const value = expand(template, "header", (secret) => secret.trim());
  const pair = /^Basic (.*:.*)$/i.exec(value)?.[1];
  return pair === undefined ? value : `Basic ${Buffer.from(pair).toString("base64")}`;
}

/** Checks first, because the runtime's own error would quote the value. */
function setHeader(headers: Headers, name: string, value: string): void {
  if (!HEADER_NAME.test(name)) throw invalid(`${JSON.stringify(clip(name, 80))} is not a valid header name.`);
  if (REFUSED_HEADER.test(name.toLowerCase().replaceAll("_", "-"))) {
    throw invalid(`The header ${name} may not be set.`);
  }
  if (!HEADER_VALUE.test(value)) {
    throw invalid(`The header ${name} holds a line break, or another character that a header cannot carry.`);
  }
  if (!IGNORED_HEADER.test(name.toLowerCase())) headers.set(name, value);
}

function bodyEncoder(contentType: string): (value: string) => string {
  if (/json/i.test(contentType)) return (value) => JSON.stringify(value).slice(1, -1);
  if (/x-www-form-urlencoded/i.test(contentType)) return encodeURIComponent;
  if (/xml/i.test(contentType))
    return (value) => value.replace(/[<>&"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return (value) => value;
}

function invalid(message: string): Problem {
  return new Problem("UZ-TOOL-001", message, { hint: "Correct the request and send it again." });
}
