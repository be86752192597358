import { expect, onTestFinished } from "vitest";

export const PHONE = { viewport: { width: 360, height: 740 } };

/** A new browser profile, by default at phone width. */
export async function visit(browser, url, options = PHONE) {
  const profile = await browser.newContext(options);
  onTestFinished(() => profile.close());
  return openTab(profile, url);
}

/** A tab until the test ends. The test fails if its page throws or breaks its Content-Security-Policy. */
export async function openTab(profile, url, { viewport, withoutPolling } = {}) {
  const page = await profile.newPage();
  if (viewport) await page.setViewportSize(viewport);
  if (withoutPolling) await page.addInitScript("setInterval = () => 0");
  page.setDefaultTimeout(15_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** As `waitFor`, which soon looks only twice a second. */
export const appear = (locator) =>
  expect
    .poll(() => locator.first().isVisible(), { interval: 25, timeout: 15_000, message: String(locator) })
    .toBe(true);

/** Waits for the page with this heading, which must fit the screen's width. */
export async function arriveAt(page, name) {
  await appear(page.getByRole("heading", { name, exact: true }));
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
