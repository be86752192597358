import { newRecipient } from "../../src/accounts/key-exchange.ts";
import { CliError, hasCode } from "../frame/errors.ts";
import type { Session } from "../frame/session.ts";
import { promptedLines } from "../input/prompts.ts";
import { openBrowser } from "../output/browser.ts";
import { printNote, warning } from "../output/print.ts";
import { bold, cyan } from "../output/text.ts";
import type { Login } from "../state/logins.ts";
import type { ApiClient } from "./api.ts";
import { parseApiUrl } from "./api-url.ts";

/** Has a person approve this terminal in a browser, and type back the code that the browser shows. */
export async function deviceLogin(session: Session, token_name: string): Promise<Omit<Login, "saved_at">> {
  const api = session.api.anonymous;
  const terminal = await newRecipient();
  const body = { public_key: terminal.publicKey, token_name, refresh: true };
  const { session_id } = await api.call("POST /v1/auth/sessions", { body });

  const dashboard = parseApiUrl(process.env.ZOMBIE_DASHBOARD_URL || api.url);
  const page = `${dashboard}/cli-auth/${encodeURIComponent(session_id)}`;
  printNote("Within five minutes, approve this login in a browser:", "", ["  ", cyan(page)], "");
  if (session.flags.open) await openBrowser(page);

  const sealed = await tradeCode(api, session_id);
  const refresh_token = sealed.refresh && (await terminal.open(sealed.refresh));
  return { token: await terminal.open(sealed), refresh_token, token_name, session_id };
}

async function tradeCode(api: ApiClient, session_id: string) {
  for await (const typed of promptedLines(bold("The code that the page shows: "))) {
    const verification_code = typed.replace(/[\s-]/g, "");
    // A slip of the finger should not use up one of the five tries.
    if (!/^\d{6}$/.test(verification_code)) {
      printNote(warning("The code has six digits."));
      continue;
    }
    try {
      const request = { params: { session_id }, body: { verification_code } };
      return await api.call("POST /v1/auth/sessions/{session_id}/verify", request);
    } catch (error) {
      if (!hasCode(error, "UZ-AUTH-011", "UZ-AUTH-014")) throw error;
      printNote(warning((error as CliError).message));
    }
  }
  throw new CliError("CANCELLED", "No code was typed.", { hint: "Run `zombiectl login` again." });
}
