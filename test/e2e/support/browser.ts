import { chromium } from "playwright-core";
import { chromiumPath } from "../../../scripts/chromium.ts";
import { atEnd } from "./cleanup.ts";

// Playwright's routes could refuse other hosts too, but they pause every request and turn the cache off.
const LOOPBACK_ONLY = [
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  "--disable-quic",
];

/** Headless Chromium on loopback only, until the test file ends. Fails, saying what to install, when there is none. */
export async function launchBrowser() {
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: LOOPBACK_ONLY });
  atEnd(() => browser.close());
  return browser;
}
