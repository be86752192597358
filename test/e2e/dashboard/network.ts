import { gzipSync } from "node:zlib";
import { expect } from "vitest";

/** The size of every file that the page has loaded, without the API's answers. */
export async function gzippedBytesLoaded(page) {
  const urls = await page.evaluate(() =>
    performance.getEntries().flatMap(({ name, initiatorType }) => (initiatorType ? [name] : [])),
  );
  expect(urls).toContain(new URL("/main.js", page.url()).href);
  const bodies = urls.filter((url) => !url.includes("/v1/")).map(async (url) => (await fetch(url)).bytes());
  return (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
}

/** The next such request reaches the server, and the page sees it fail. */
export const loseNextAnswer = (page, url) =>
  page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });

/** Gives a function that closes the page's newest socket, and says whether the server answered that. */
export async function spyOnSockets(page) {
  await page.evaluate(() => {
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url);
        window.lastSocket = this;
      }
    };
  });
  return () =>
    page.evaluate(
      () =>
        new Promise((resolve) => {
          window.lastSocket.addEventListener("close", ({ wasClean }) => resolve({ wasClean }));
          window.lastSocket.close();
        }),
    );
}
