import type { Scene, SceneAvatar } from "@nearfield/client-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { adminOf } from "./admin-client.ts";
import { launchBrowser, openPage, play } from "./browser.ts";
import { fieldOf } from "./field.ts";
import { joinAs } from "./player.ts";
import { startWorldOn, type World } from "./world.ts";

const FIELD = fieldOf(128, 48, { 1: [{ x: 20, y: 24 }], 2: [{ x: 108, y: 24 }], F: [{ x: 64, y: 24 }] });

let browser: Browser;
let world: World;

beforeAll(async () => {
  [browser, world] = await Promise.all([launchBrowser(), startWorldOn(FIELD)]);
});
afterAll(() => Promise.all([browser?.close(), world?.stop()]));

/** `prepare` runs before the page loads. An uncaught error in the page fails the test. */
async function visit(url: string, prepare?: (page: Page) => Promise<unknown>, options?: BrowserContextOptions) {
  const page = await openPage(browser, "about:blank", options);
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    // An avatar that waits for its player's return would stand in the way of later tests.
    if (await page.getByLabel("Your avatar").count()) await leave(page);
    await page.context().close();
    expect(errors).toEqual([]);
  });
  await prepare?.(page);
  await page.goto(url);
  return page;
}

const sceneOf = (page: Page): Promise<Scene | undefined> => page.evaluate("window.nearfield?.scene()");
const avatarOf = (page: Page): Promise<SceneAvatar> => page.evaluate("window.nearfield?.scene()?.self?.avatar");
const statusOf = (page: Page): Promise<string> => page.getByRole("status").innerText();
const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

async function leave(page: Page): Promise<void> {
  await button(page, "Menu").dispatchEvent("click");
  await button(page, /^Leave/).dispatchEvent("click");
}

/** Holds a key until the avatar has gone a tile east, and gives where it stopped. */
async function walkEast(page: Page, key = "KeyD"): Promise<SceneAvatar> {
  const { x } = await avatarOf(page);
  await page.keyboard.down(key);
  await expect.poll(async () => (await avatarOf(page)).x).toBeGreaterThan(x + 1);
  await page.keyboard.up(key);
  await expect.poll(async () => (await avatarOf(page)).moving).toBe(false);
  return avatarOf(page);
}

async function inviteFriend(host: Page, name: string): Promise<Page> {
  await host.keyboard.press("Escape");
  const link = await host.getByLabel("Invite link").inputValue();
  await button(host, "Back to the game").click();
  const friend = await visit(`${link}&proxy=1`);
  await play(friend, name);
  return friend;
}

describe("connecting", () => {
  test("the proxy with the lowest ping is chosen, and the overlay names it", async () => {
    const page = await visit(world.url, (page) =>
      page.route(`${world.proxies[0].url}/ping`, (route) => void setTimeout(() => route.abort().catch(() => {}), 1500)),
    );
    await play(page, "Near");
    await page.keyboard.press("Backquote");
    // There is no lease near a base, where anyone may appear.
    await page.keyboard.down("KeyD");
    const overlay = new RegExp(
      `${world.proxies[1].name}.*WebRTC.*\\d+ ms.*hybrid.*Server\\s+\\d.*Authority\\s+client`,
      "s",
    );
    await expect.poll(() => page.getByLabel("Network", { exact: true }).innerText()).toMatch(overlay);
  });

  test("a reload returns straight to the same avatar", async () => {
    const page = await visit(world.url);
    await play(page, "Reloader");
    const { id, x } = await walkEast(page);
    await page.reload();
    await expect.poll(() => avatarOf(page)).toMatchObject({ id, x: expect.closeTo(x, 0) });
    await walkEast(page);
  });

  test("leaving gives up the avatar at once, and the lobby lets the player in again", async () => {
    const page = await visit(world.url);
    await play(page, "Leaver");
    const { id } = await avatarOf(page);
    await leave(page);
    await play(page, "Returner");
    await page.keyboard.press("KeyB");
    const board = () => page.getByRole("table").innerText();
    await expect.poll(board).toContain("Returner");
    await expect.poll(board, { timeout: 5000 }).not.toContain("Leaver");
    expect((await avatarOf(page)).id).not.toBe(id);
  });

  test("a 10 s outage is announced, and ends with the same avatar on another proxy", async () => {
    // Chromium's offline mode spares WebRTC, so the channel is cut by hand.
    const cutChannel = `{
      const { send } = RTCDataChannel.prototype;
      RTCDataChannel.prototype.send = function (data) { if (navigator.onLine) send.call(this, data); };
      const { createDataChannel } = RTCPeerConnection.prototype;
      RTCPeerConnection.prototype.createDataChannel = function (...args) {
        const channel = createDataChannel.apply(this, args);
        channel.addEventListener("message", (event) => navigator.onLine || event.stopImmediatePropagation());
        return channel;
      };
    }`;
    const page = await visit(world.url, async (page) => {
      await page.addInitScript(cutChannel);
      // Routes do not cover the fallback, which would lead back to the barred proxy.
      await page.routeWebSocket(/\/ws$/, (socket) => socket.close());
    });
    await play(page, "Tunnel");
    const { id, x } = await walkEast(page);
    const proxy = await page.evaluate<number>("nearfield.proxy");
    await page.route(`${world.proxies[proxy].url}/*`, (route) => route.abort());
    await page.route(`**/relay/${proxy}/*`, (route) => route.abort());
    await page.context().setOffline(true);
    await page.waitForTimeout(10_000);
    expect(await statusOf(page)).toMatch(/Reconnecting|Trying again/);
    await page.context().setOffline(false);
    await expect.poll(() => statusOf(page)).toBe("");
    expect(await page.evaluate("nearfield.proxy")).toBe(1 - proxy);
    expect(await avatarOf(page)).toMatchObject({ id, x: expect.closeTo(x, 0) });
    await walkEast(page);
  });

  test("a tab with no frames and no timers, as when hidden, keeps its connection", async () => {
    const page = await visit(world.url);
    await play(page, "Hidden");
    await expect.poll(() => page.evaluate("nearfield.transport")).toBe("webrtc");
    await page.evaluate("window.requestAnimationFrame = window.setTimeout = () => 0");
    await page.waitForTimeout(5000);
    expect(await page.evaluate("nearfield.transport")).toBe("webrtc");
    await walkEast(page);
  });

  test("where UDP is blocked, a WebSocket is opened within 2 s and the page says so", async () => {
    // An answer with no address to try leaves the browser waiting, as a firewall does.
    const page = await visit(`${world.url}/?proxy=0`, (page) =>
      page.route("**/rtc", async (route) => {
        const response = await route.fetch();
        const sdp = (await response.json()).sdp.replace(/a=(candidate|end-of-candidates).*\r?\n/g, "");
        await route.fulfill({ response, json: { sdp } });
      }),
    );
    await page.evaluate(`addEventListener("submit", () => (window.pressedMs = performance.now()));
      window.WebSocket = class extends WebSocket {
        constructor(...args) { super(...args); window.waitedMs = performance.now() - pressedMs; }
      }`);
    await play(page, "Firewalled");
    expect(await page.evaluate("waitedMs")).toBeLessThan(2000);
    await button(page, /WebSocket/).waitFor();
    await walkEast(page);
  });

  test("a proxy cannot redirect the page to another URL", async () => {
    const called: string[] = [];
    const bait = `${world.proxies[1].url}/bait`;
    const page = await visit(`${world.url}/?proxy=0`, (page) => {
      page.on("response", (response) => called.push(response.url()));
      const headers = { Location: bait, "Access-Control-Allow-Origin": "*" };
      return page.route(/\/(ping|rtc)$/, (route) => route.fulfill({ status: 307, headers }));
    });
    await play(page, "Baited");
    expect(called).not.toContain(bait);
  });

  test("at 1,100 ms of ping the page joins, and plays", async () => {
    const far = await startWorldOn(FIELD, "--proxies", "1");
    onTestFinished(() => far.stop());
    await adminOf(far).put("network", { scenario: null, lastMileMs: 1100 });
    const page = await visit(far.url);
    await play(page, "Far");
    await expect.poll(() => page.evaluate("nearfield.pingMs")).toBeGreaterThan(1050);
    await walkEast(page);
  });

  test("an unreachable world says so, and is joined once it answers", async () => {
    const called: string[] = [];
    const page = await visit(world.url, (page) => {
      page.on("request", (request) => called.push(request.url()));
      return page.route(/world\.json|\/api\/tickets/, (route) => route.abort());
    });
    await expect.poll(() => statusOf(page)).toContain("cannot be reached");
    await button(page, "Play").click();
    await page.route("**/world.json", (route) => route.continue());
    await button(page, "Back to the lobby").waitFor();
    expect(await statusOf(page)).toContain("cannot be reached");
    // Without a ticket no proxy is called.
    expect(called.filter((url) => /\/(ping|rtc)$/.test(url))).toEqual([]);
    await page.unrouteAll();
    await expect.poll(() => avatarOf(page)).toMatchObject({ alive: true });
  });

  test("a page of another protocol version says so, and joins after a reload", async () => {
    const page = await visit(world.url, (page) =>
      page.route("**/world.json", (route) => route.fulfill({ json: { protocol: 1000 } }), { times: 1 }),
    );
    await expect.poll(() => statusOf(page)).toContain("different versions");
    await button(page, "Reload").click();
    await play(page, "Updated");
  });

  test("a full world says so, and lets the player in when someone leaves", async () => {
    const small = await startWorldOn(FIELD, "--max-players", "1", "--proxies", "1");
    onTestFinished(() => small.stop());
    const first = await joinAs("First", small);
    const page = await visit(small.url);
    await button(page, "Play").click();
    await expect.poll(() => statusOf(page)).toContain("The world is full");
    first.leave();
    await expect.poll(() => avatarOf(page)).toMatchObject({ alive: true });
  });
});

describe("friends", () => {
  test("an invite link puts a friend on my team through another proxy, and marks us for each other", async () => {
    const host = await visit(`${world.url}/?proxy=0`);
    await play(host, "Host");
    // The second friend would be put on the other team if only balance counted.
    const friends = [await inviteFriend(host, "One"), await inviteFriend(host, "Two")];
    const { team } = await avatarOf(host);
    for (const friend of friends) {
      expect(await friend.evaluate("nearfield.proxy")).toBe(1);
      expect((await avatarOf(friend)).team).toBe(team);
    }
    const friendsOf = async (page: Page) =>
      (await sceneOf(page))?.avatars.flatMap(({ friend, name }) => (friend ? [name] : [])).sort();
    await expect.poll(() => friendsOf(host)).toEqual(["One", "Two"]);
    await expect.poll(() => friendsOf(friends[0])).toEqual(["Host", "Two"]);
  });

  test("names and chat stay text in any script, and a muted player is not heard", async () => {
    const listener = await visit(`${world.url}/?proxy=0`);
    await play(listener, "Listener");
    const talker = await inviteFriend(listener, "<b>旗</b>");
    const chatOf = (page: Page) => page.getByRole("log");
    const say = async (text: string): Promise<void> => {
      await talker.keyboard.press("Enter");
      await talker.getByLabel("Message to your team").fill(text);
      await talker.keyboard.press("Enter");
      await expect.poll(() => chatOf(talker).innerText()).toContain(text);
    };

    const markup = '<img src="x"> مرحبا &amp; 🚩';
    await say(markup);
    await expect.poll(() => chatOf(listener).locator("bdi").allInnerTexts()).toEqual(["<b>旗</b>", markup]);
    expect(await chatOf(listener).locator("img, b").count()).toBe(0);

    await button(listener, "Mute <b>旗</b>").click();
    await say("unheard");
    await listener.waitForTimeout(1000);
    await listener.keyboard.press("Escape");
    await button(listener, /^Unmute/).click();
    await button(listener, "Back to the game").click();
    await say("heard");
    await expect.poll(() => chatOf(listener).locator("bdi").allInnerTexts()).toEqual(["<b>旗</b>", "heard"]);
  });
});

describe("controls", () => {
  test("the lobby and the menu work by keyboard, and a rebound key outlives a reload", async () => {
    const page = await visit(world.url);
    await page.getByRole("radio", { name: "Ember" }).waitFor();
    await page.keyboard.type("Typist");
    for (const key of ["Tab", "ArrowRight", "Shift+Tab", "Enter"]) await page.keyboard.press(key);
    await expect.poll(() => avatarOf(page)).toMatchObject({ name: "Typist", className: "archer" });

    await page.keyboard.press("Escape");
    await button(page, /^Walk right/).press("Enter");
    await page.keyboard.press("KeyL");
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.reload();
    await expect.poll(() => avatarOf(page)).toBeDefined();
    const { x } = await walkEast(page, "KeyL");
    await page.keyboard.press("KeyD", { delay: 400 });
    expect((await avatarOf(page)).x).toBeCloseTo(x, 0);
  });

  test("a step and a swing show in the next frame, though nothing reaches the proxy", async () => {
    const page = await visit(world.url);
    await play(page, "Quick");
    await page.getByLabel("Your avatar").waitFor();
    const self = await page.evaluate(`(async () => {
      RTCDataChannel.prototype.send = WebSocket.prototype.send = () => {};
      for (const code of ["KeyD", "Space"]) dispatchEvent(new KeyboardEvent("keydown", { code }));
      await new Promise(requestAnimationFrame);
      return nearfield.scene().self;
    })()`);
    expect(self).toMatchObject({ avatar: { moving: true }, cooldownLeftMs: expect.toSatisfy((ms: number) => ms > 0) });
  });

  test("on a phone one thumb walks while the other attacks", async () => {
    const page = await visit(world.url, undefined, {
      viewport: { width: 330, height: 640 },
      hasTouch: true,
      isMobile: true,
    });
    await button(page, "Play").tap();
    const thumbOn = async (label: string, id: number, offsetX: number) => {
      const box = await page.getByLabel(label, { exact: true }).boundingBox();
      if (!box) throw new Error(`${label} is not on screen`);
      return { id, x: box.x + box.width / 2 + offsetX, y: box.y + box.height / 2 };
    };
    const touchPoints = [await thumbOn("Walk", 0, 40), await thumbOn("Attack", 1, 0)];
    // On so narrow a screen the scores take two lines.
    const [scores, ping] = await Promise.all(
      [page.getByLabel("Scores"), button(page, /^Network/)].map((part) => part.boundingBox()),
    );
    expect(ping.y).toBeGreaterThanOrEqual(scores.y + scores.height);
    const { x } = await avatarOf(page);
    const screen = await page.context().newCDPSession(page);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await expect.poll(async () => (await sceneOf(page))?.self?.cooldownLeftMs).toBeGreaterThan(0);
    await expect.poll(async () => (await avatarOf(page)).x).toBeGreaterThan(x + 1);
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(() => sceneOf(page)).toMatchObject({ self: { cooldownLeftMs: 0, avatar: { moving: false } } });
  });

  test("a spectator has no avatar, and sees a player after a click on the minimap", async () => {
    const { x, y } = (await joinAs("Watched", world)).scene().focus;
    const page = await visit(world.url);
    await button(page, "Watch").click();
    await expect.poll(() => sceneOf(page)).toMatchObject({ self: undefined });
    const minimap = page.getByLabel("Minimap").locator("canvas");
    const box = await minimap.boundingBox();
    await minimap.click({ position: { x: (x / 128) * (box?.width ?? 0), y: (y / 48) * (box?.height ?? 0) } });
    await expect.poll(async () => (await sceneOf(page))?.avatars.map(({ name }) => name)).toContain("Watched");
  });
});
