import { chromium } from "playwright-core";
import { chromiumPath } from "../../../scripts/chromium.ts";
import { atEnd } from "./cleanup.ts";

/** Headless Chromium, until the test file ends. Fails, saying what to install, when there is none. */
export async function launchBrowser() {
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: ["--disable-quic"] });
  atEnd(() => browser.close());
  return browser;
}
