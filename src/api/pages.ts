import { Hono } from "hono";
import { html } from "hono/html";
import { secureHeaders } from "hono/secure-headers";
import { ERRORS } from "../errors/registry.ts";
import type { AppEnv } from "./route.ts";

const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    imgSrc: ["'self'", "data:"],
    objectSrc: ["'none'"],
    baseUri: ["'none'"],
    formAction: ["'self'"],
    frameAncestors: ["'none'"],
  },
  xFrameOptions: "DENY",
  referrerPolicy: "same-origin",
});

/** What a browser is served: the page behind each error's `docs_uri`, and the dashboard. */
export const pages = new Hono<AppEnv>()
  .get("/docs/errors", strictHeaders, (http) => {
    const entries = Object.entries(ERRORS).map(
      ([code, [status, title, nextStep]]) =>
        html`<dt id="${code}"><b>${code}</b> (${status}) ${title}</dt><dd><p>${nextStep}</p></dd>`,
    );
    return http.html(html`<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>Error codes</title><main><h1>Error codes</h1><dl>${entries}</dl></main></html>`);
  })
  .get("*", strictHeaders, async (http) => {
    if (http.req.path.startsWith("/v1/")) return http.notFound();
    // The dashboard routes in the browser, so any path that names no file gets its one page.
    const isFile = /^\/[^/]+\.\w+$/.test(http.req.path);
    const asset = await http.env.ASSETS.fetch(
      isFile ? http.req.raw : new Request(new URL("/", http.req.url), http.req.raw),
    );
    return new Response(asset.body, asset);
  });
