const part = encodeURIComponent;

/** The dashboard's address of a workspace, of one of its agents, or of one of that agent's runs. */
export function pagePath(workspace: string, agent?: string, eventId?: string): string {
  return `/w/${part(workspace)}${agent ? `/agents/${part(agent)}` : ""}${eventId ? `/runs/${part(eventId)}` : ""}`;
}

/** Any page signs its visitor in when its fragment is this and a link's token. */
export const SIGN_IN_FRAGMENT = "#sign-in=";
