/** Where the local platform sends the Worker's outbound calls. */
export interface Network {
  /** Origins by host name, such as `{ "slack.com": "http://127.0.0.1:4000" }`. */
  routes: Record<string, string>;
  /** Refuse every host that has no route. */
  offline: boolean;
}

// A second Worker that stands in for the internet. Inside workerd, bodies stream with no trip
// through Node, and what it throws reaches the caller as a failed `fetch`.
export default {
  async fetch(request: Request, { routes, offline }: Network): Promise<Response> {
    const { hostname, host, pathname, search } = new URL(request.url);
    if (!Object.hasOwn(routes, hostname)) {
      if (offline) throw new Error(`The local platform is offline, and ${hostname} has no --route.`);
      return fetch(request, { redirect: "manual" });
    }
    const routed = new Request(`${routes[hostname]}${pathname}${search}`, request);
    routed.headers.set("X-Forwarded-Host", host);
    return fetch(routed, { redirect: "manual" });
  },
};
