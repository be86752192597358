import { Problem } from "../../../errors/problem.ts";
import { tokenOf } from "../../../firewall/auth.ts";
import { clip } from "../../../text/clip.ts";
import { type Call, type Caller, type Service, sendForJson, serviceFault } from "../client/client.ts";

const OAUTH_TOKEN = /^lin_oauth_|^[\da-f]{64}$/;

export const LINEAR: Service = {
  name: "linear",
  title: "Linear",
  hosts: ["api.linear.app"],
  prefix: () => "",
  auth: ({ name }) => ({
    credential: name,
    headers(fields) {
      const token = tokenOf(fields);
      // Linear refuses "Bearer" before an API key, and needs it before an OAuth token.
      return { authorization: OAUTH_TOKEN.test(token) ? `Bearer ${token}` : token };
    },
  }),
  rateLimit: ({ status }, body) => (status === 400 && body.includes('"RATELIMITED"') ? 60 : undefined),
};

interface Answer<Data> {
  data?: Data | null;
  errors?: { message: string; extensions?: { userError?: boolean; userPresentableMessage?: string } }[];
}

/** `document` is always a constant: whatever a model wrote travels in `variables`. */
export async function graphql<Data>(caller: Caller, document: string, variables: object = {}): Promise<Data> {
  const call: Call = {
    method: "POST",
    path: "/graphql",
    json: { query: document, variables },
    harmless: !document.startsWith("mutation"),
  };
  const { data, errors = [] } = await sendForJson<Answer<Data>>(LINEAR, caller, call);
  if (data && errors.length === 0) return data;

  const reasons = errors.map(({ message, extensions }) => extensions?.userPresentableMessage ?? message);
  const message = `Linear refused the call: ${clip(reasons.join(" "), 600) || "no reason given"}`;
  // Any other error may have come while the answer was being made, after the mutation.
  const isCallersFault = errors.some(({ extensions }) => extensions?.userError);
  throw isCallersFault ? new Problem("UZ-TOOL-002", message) : serviceFault(call, message);
}
