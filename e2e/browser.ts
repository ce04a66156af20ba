/** Real Chromium pages that talk to this machine only. */
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { findChromium } from "../scripts/chromium.ts";

export function launchBrowser(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('No Chromium found. "npm test" installs one.');
  return chromium.launch({
    executablePath,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      "--disable-gpu",
      "--no-first-run",
      "--disable-features=WebRtcHideLocalIpsWithMdns",
      "--allow-loopback-in-peer-connection",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  });
}

/** A page with storage of its own, so a separate player. Close it with `page.context().close()`. */
export async function openPage(browser: Browser, url: string, options: BrowserContextOptions = {}): Promise<Page> {
  // Chromium offers WebRTC the loopback interface only to a page that may use the microphone.
  const context = await browser.newContext({
    viewport: { width: 800, height: 500 },
    permissions: ["microphone"],
    ...options,
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Joins as a person would, and waits for the avatar. */
export async function play(page: Page, name: string): Promise<void> {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.waitForFunction("window.nearfield?.scene()?.self !== undefined");
}
