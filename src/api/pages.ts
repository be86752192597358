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

/** In the dashboard's look, but without its script or a session, so that it works when nothing else does. */
function errorCodes() {
  const entries = Object.entries(ERRORS).map(([code, [status, title, nextStep]]) => {
    const words = nextStep.split("`").map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));
    return html`<div id="${code}" class="padded"><dt><strong>${code} · ${title}</strong>
<span class="soft small unbroken">HTTP ${status}</span></dt><dd class="soft">${words}</dd></div>`;
  });
  return html`<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>Error codes · zombie-edge</title>
<link rel="icon" href="/icon.svg"><link rel="stylesheet" href="/main.css">
<main class="frame reference"><h1>Error codes</h1><dl class="panel list">${entries}</dl></main></html>`;
}

/** What a browser is served: the page behind each error's `docs_uri`, and the dashboard. */
export const pages = new Hono<AppEnv>()
  .get("/docs/errors", strictHeaders, (http) => http.html(errorCodes()))
  .get("*", strictHeaders, async (http) => {
    if (http.req.path.startsWith("/v1/")) return http.notFound();
    // The dashboard routes in the browser, so any path that names no file gets its one page.
    const isFile = /^\/[^/]+\.\w+$/.test(http.req.path);
    const asset = await http.env.ASSETS.fetch(
      isFile ? http.req.raw : new Request(new URL("/", http.req.url), http.req.raw),
    );
    return new Response(asset.body, asset);
  });
