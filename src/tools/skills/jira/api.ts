import { Buffer } from "node:buffer";
import { tokenOf } from "../../../firewall/auth.ts";
import { type Call, type Caller, type Service, sendForJson } from "../client/client.ts";
import { chooseCredential } from "../client/credential.ts";

export const JIRA: Service = {
  name: "jira",
  title: "Jira",
  // Not *.atlassian.net: anyone can get a site there, so the credential must name its own.
  hosts: [],
  prefix: () => "/rest/api/3",
  auth: ({ name }) => ({
    credential: name,
    headers(fields) {
      const token = tokenOf(fields);
      const basic = Buffer.from(`${fields.email}:${token}`).toString("base64");
      return { authorization: fields.email ? `Basic ${basic}` : `Bearer ${token}` };
    },
  }),
  hints: {
    401: "Give the credential `email` and a current `api_token` of the same Atlassian account.",
    404: "Check the key. Jira also answers 404 when the credential's `email` or `api_token` is wrong.",
  },
};

export function callJira<Body>(caller: Caller, call: Call): Promise<Body> {
  return sendForJson<Body>(JIRA, caller, call);
}

export function issueUrl({ firewall }: Caller, key: string): string {
  return `https://${chooseCredential(JIRA, firewall.credentials).host}/browse/${encodeURIComponent(key)}`;
}
