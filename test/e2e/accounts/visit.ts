import { expect, onTestFinished } from "vitest";

/**
 * A new browser profile at phone width. The test fails if a page throws or breaks its
 * Content-Security-Policy, and nothing but loopback can be reached.
 */
export async function visit(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 360, height: 740 }, ...options });
  await context.route(
    ({ hostname }) => !["127.0.0.1", "localhost"].includes(hostname),
    (route) => route.abort(),
  );
  const page = await context.newPage();
  page.setDefaultTimeout(15_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Waits for the page with this heading, which must fit the screen's width. */
export async function arriveAt(page, name) {
  await page.getByRole("heading", { name, exact: true }).waitFor();
  expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth")).toBeLessThanOrEqual(0);
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function fill(page, fields) {
  for (const [label, value] of Object.entries(fields))
    await page.getByLabel(label, { exact: true }).fill(value);
}

/** Calls a deployment's API with a bearer token, or with none. */
export async function send({ apiUrl }, route, { as, body } = {}) {
  const [method, path] = route.split(" ");
  const headers = as ? { authorization: `Bearer ${as}` } : {};
  return (await fetch(apiUrl + path, { method, headers, body: JSON.stringify(body) })).json();
}

/** From the overview, where signing in ends, through the phone's menu. */
export async function goToAccount(page) {
  await arriveAt(page, "Overview");
  await press(page, "Menu");
  await page.getByRole("link", { name: "Your account" }).click();
  await arriveAt(page, "Your account");
}
