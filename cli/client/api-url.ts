import { usageError } from "../frame/errors.ts";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** One spelling per platform, since logins are saved by URL. */
export function parseApiUrl(typed: string): string {
  const text = typed.trim();
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") {
    throw usageError(
      `"${text}" is not an http or https URL.`,
      "Give --api or ZOMBIE_API_URL a URL such as https://agents.example.com.",
    );
  }
  if (url.protocol === "http:" && !LOOPBACK.test(url.hostname)) {
    throw usageError(`${url.origin} would carry your token unencrypted.`, `Use https://${url.host}.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}
