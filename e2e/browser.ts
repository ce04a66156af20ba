/** Real Chromium pages that talk to this machine only. */
import type { Scene, SceneAvatar } from "@nearfield/client-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { findChromium } from "../scripts/programs.ts";

/** `hosts` is a pattern for the only addresses, beside 127.0.0.1, that it may call. */
export function launchBrowser(executablePath = findChromium(), hosts = "localhost"): Promise<Browser> {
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
      `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE ${hosts}`,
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

export async function pointAt(page: Page, { x, y }: { x: number; y: number }): Promise<void> {
  const pixel: { x: number; y: number } = await page.evaluate(`window.nearfield.screenOf(${x}, ${y})`);
  await page.mouse.move(pixel.x, pixel.y);
}

/** On a place in the world. The left button walks there, and the right one attacks. */
export async function click(
  page: Page,
  at: { x: number; y: number },
  button: "left" | "right" = "left",
): Promise<void> {
  await pointAt(page, at);
  await page.mouse.down({ button });
  await page.mouse.up({ button });
}

export function sceneOf(page: Page): Promise<Scene> {
  return page.evaluate("window.nearfield.scene()");
}

export async function avatarOn(page: Page, name: string): Promise<SceneAvatar | undefined> {
  return (await sceneOf(page)).avatars.find((avatar) => avatar.name === name);
}
