/** The operator page under a hasty hand, a failing network and a small screen. */
import { fetchListing } from "@nearfield/control";
import type { RosterView } from "@nearfield/control/admin-view";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { adminOf } from "./admin-client.ts";
import { launchBrowser, openPage, play } from "./browser.ts";
import { fieldOf } from "./field.ts";
import { reverseProxy } from "./hosted-world.ts";
import { joinAs } from "./player.ts";
import { startWorldOn, type World } from "./world.ts";

const DESKTOP = { viewport: { width: 1400, height: 900 } };
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

let world: World;
let admin: ReturnType<typeof adminOf>;
let browser: Browser;

beforeAll(async () => {
  const flags = "--rules treasure --network world --proxies 2 --bots 2 --server-delay 40 --trust-proxy loopback";
  const field = fieldOf(20, 12, { $: [{ x: 9, y: 5 }] });
  [world, browser] = await Promise.all([
    startWorldOn(field, ...flags.split(" "), "--log-level", "debug"),
    launchBrowser(),
  ]);
  admin = adminOf(world);
});
afterAll(() => Promise.all([world?.stop(), browser?.close()]));

async function open(url = admin.url, options = DESKTOP): Promise<Page> {
  const page = await openPage(browser, url, options);
  page.setDefaultTimeout(20_000);
  onTestFinished(() => page.context().close());
  return page;
}

const roster = async (): Promise<RosterView> => (await admin.request("roster")).json();
const people = async () => (await roster()).players.filter(({ bot }) => !bot);
const action = (page: Page, name: string, label: string) =>
  page.getByRole("table", { name: "Players" }).getByRole("row", { name }).getByRole("button", { name: label });

test("a double click acts once, and a row keeps its place under the pointer when its player has gone", async () => {
  for (const name of ["Ada", "Bob", "Cy"]) await joinAs(name, world);
  const page = await open();
  await action(page, "Cy", "Mute").dblclick({ delay: 150 });
  await action(page, "Ada", "Kick").dblclick({ delay: 150 });
  await expect.poll(people).not.toContainEqual(expect.objectContaining({ name: "Ada" }));
  await page.getByRole("row", { name: /^Ada.* gone/ }).waitFor();
  // Requests go in order, so by this one's answer any stray one has been carried out.
  await action(page, "Bob", "Mute").click();
  await action(page, "Bob", "Unmute").waitFor();
  expect(await people()).toMatchObject([
    { name: "Bob", muted: true },
    { name: "Cy", muted: true },
  ]);
});

test("on a phone every action is on the screen, and a player is told of a mute and of a ban", async () => {
  const name = "W".repeat(16);
  const game = await open((await reverseProxy(world.url, "2001:db8:1111:2222::1")).url);
  await game.setViewportSize({ width: 640, height: 400 });
  await play(game, name);
  const page = await open(admin.url, PHONE);
  const expectOnScreen = async (label: string): Promise<void> => {
    await page.getByRole("button", { name: label }).first().waitFor();
    const edges = await page
      .getByRole("button", { name: label })
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
    expect(Math.max(...edges)).toBeLessThan(PHONE.viewport.width);
  };
  for (const label of ["Mute", "Kick", "Ban"]) await expectOnScreen(label);

  await action(page, name, "Mute").tap();
  await action(page, name, "Unmute").waitFor();
  await game.getByRole("button", { name: "Chat" }).click();
  await game.getByText("The host has muted you").first().waitFor();

  await action(page, name, "Ban").tap();
  await page.getByRole("dialog").getByRole("button", { name: "Ban" }).tap();
  await game.getByText("You are banned from this world.").waitFor();
  await expectOnScreen("Lift");
});

test("after a failed change the menu shows the network in use, and the banner closes", async () => {
  const page = await open();
  const menu = page.getByLabel("Scenario");
  await page.route("**/network", (route) => route.fulfill({ status: 400, json: { error: "Not today." } }));
  await menu.selectOption("race");
  await page.getByRole("alert").getByText("Not today.").waitFor();
  await expect.poll(() => menu.inputValue()).toBe("world");
  await page.getByRole("alert").getByRole("button", { name: "Close" }).click();
  expect(await page.getByRole("alert").count()).toBe(0);

  await page.route("**/network", (route) => route.abort());
  await menu.selectOption("race");
  await page.getByRole("alert").getByText("may not have been carried out").waitFor();
  await expect.poll(() => menu.inputValue()).toBe("world");
  await page.getByRole("alert").getByRole("button", { name: "Close" }).click();

  await page.route("**/census", (route) => route.fulfill({ status: 503, json: { error: "Moving." } }));
  await page.route("**/state", (route) => route.abort());
  await page.getByRole("alert").getByRole("button", { name: "Close" }).click();
  await page.getByText("no answer").waitFor();
  await page.unrouteAll();
  await page.getByText("no answer").waitFor({ state: "hidden" });
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("another scenario keeps the admin's own settings, and renames the proxies everywhere", async () => {
  const page = await open();
  await page.getByLabel("Scenario").selectOption("rpgquest");
  await expect.poll(admin.state).toMatchObject({ network: { scenario: "rpgquest", extraServerMs: 40, lastMileMs: 0 } });
  const names = (await admin.state()).proxies.map(({ name }) => name);
  expect(names).not.toContain("Virginia");
  expect((await roster()).proxies.map(({ name }) => name)).toEqual(names);
  expect((await fetchListing(world.url)).proxies.map(({ name }) => name)).toEqual(names);
  await page.getByRole("link", { name: names[1] }).waitFor();
  await page.getByRole("button", { name: "Reset" }).click();
  await expect.poll(admin.state).toMatchObject({ network: { scenario: "rpgquest", extraServerMs: 200 } });
  await admin.put("network", { scenario: null });
  expect((await roster()).proxies.map(({ name }) => name)).toEqual(["Proxy 1", "Proxy 2"]);
});

test("when the bots' process dies its totals go on, and a column says so", async () => {
  const botSeconds = async () => (await admin.state()).match.metrics.botSeconds ?? 0;
  await expect.poll(botSeconds).toBeGreaterThan(10);
  const before = await botSeconds();
  process.kill(world.log().find(({ name }) => name === "bots")?.pid as number, "SIGKILL");
  await expect.poll(async () => (await admin.state()).match.spans.at(-1)).toMatchObject({ cause: "bots" });
  await expect.poll(async () => (await admin.state()).match.spans.at(-1).metrics.botSeconds).toBeGreaterThan(0);
  expect(await botSeconds()).toBeGreaterThan(before);
  const page = await open();
  await page.getByRole("columnheader", { name: "bots restarted" }).waitFor();
  await page.getByText("cover only the time since").waitFor();
});
