import { InvalidArgumentError } from "commander";

/** Reads `HOST=URL` as a host name and an origin. */
export function parseRoute(text: string): [host: string, origin: string] {
  const [, host, target = ""] = /^\s*([\w.-]+?)\.?\s*=(.+)$/.exec(text) ?? [];
  const url = URL.canParse(target) ? new URL(target) : undefined;
  if (!host || !url || !["http:", "https:"].includes(url.protocol)) {
    throw new InvalidArgumentError("Give a host name and a URL, such as slack.com=http://127.0.0.1:4000.");
  }
  if (url.href !== `${url.origin}/`) {
    throw new InvalidArgumentError(`Give just the origin, ${url.origin}: each call keeps its own path.`);
  }
  return [host.toLowerCase(), url.origin];
}
