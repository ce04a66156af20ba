/** One match on the network of namespaces/network.ts, which goes through one failure after another. */
import { chmodSync } from "node:fs";
import type { SceneSelf } from "@nearfield/client-core";
import { USUAL_TUNING } from "@nearfield/games/battle";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Deployment, deploy, type Member } from "../apps/bench/src/failover/deployment.ts";
import { type FailoverAudit, MATCH_ROOM } from "../apps/bench/src/failover/failover-audit.ts";
import { whyNoNamespaces } from "../apps/bench/src/namespace.ts";
import { Rig, type Worker } from "../apps/bench/src/rig/rig.ts";
import { findChromium } from "../scripts/programs.ts";
import { avatarOn, click, launchBrowser, openPage, play, sceneOf } from "./browser.ts";
import { fieldOf } from "./field.ts";
import { buildNetwork, cut, type Network } from "./namespaces/network.ts";

const [OPEN, HIDDEN] = [0, 1];
const BOTS = 12;
/** Each look at an admin port starts a process in its namespace. */
const SLOWLY = { interval: 400, timeout: 40_000 };
/** Drawing without a GPU would take a third of the machine from the processes on trial. */
const FEWER_FRAMES =
  "{ const ask = requestAnimationFrame; window.requestAnimationFrame = (draw) => setTimeout(ask, 80, draw); }";
const ROOMS = [MATCH_ROOM, "server-0", "server-1", "server-2", "server-3"];

/**
 * The people meet in the north, either side of the border at x = 32. The bots take flags from each other in the south.
 */
const POTION = { x: 30.5, y: 2.5 };
const BOB_STANDS = { x: 35.5, y: 2.5 };
const FLAGS = Array.from({ length: 48 }, (_, index) => ({
  x: 2 + 4 * (index % 16),
  y: 14 + 5 * Math.floor(index / 16),
}));
const FIELD = fieldOf(64, 28, { 1: [{ x: 26, y: 8 }], 2: [{ x: 38, y: 8 }], P: [POTION], F: FLAGS });

const obstacle = whyNoNamespaces();
if (obstacle) console.warn(`Skipping the tests across namespaces: ${obstacle}.`);

describe.skipIf(obstacle)("a cluster across network namespaces", () => {
  let rig: Rig;
  let network: Network;
  let cluster: Deployment;
  let browser: Browser;
  let crowd: Worker<FailoverAudit>["call"];
  let ada: Page;
  let bob: Page;
  let adaAsWounded: object;

  const selfOf = async (page: Page): Promise<SceneSelf | undefined> => (await sceneOf(page)).self;
  const proxyOf = (page: Page): Promise<number | undefined> => page.evaluate("nearfield.proxy");
  const roomsOf = async (server: Member): Promise<string[]> => (await server.rooms()).sort();

  /** The values of every series whose name and labels start so. */
  async function metrics(member: Member, start: string): Promise<number[]> {
    const lines = (await member.read("/metrics")).split("\n").filter((line) => line.startsWith(`nearfield_${start}`));
    return lines.map((line) => Number(line.split(" ").at(-1)));
  }

  /** Arrives while the other proxy seems to be down, so that the page is on `proxy` without being pinned to it. */
  async function arrive(name: string, className: string, team: string, proxy: number): Promise<Page> {
    const options = { ignoreHTTPSErrors: true, permissions: [], viewport: { width: 640, height: 400 } };
    const page = await openPage(browser, "about:blank", options);
    await page.addInitScript(FEWER_FRAMES);
    await page.route(`**/relay/${1 - proxy}/*`, (route) => route.abort());
    await page.goto(cluster.url);
    await page.getByText(className, { exact: true }).click();
    await page.getByRole("radio", { name: team }).press("Space");
    await play(page, name);
    await page.getByRole("button", { name: "Got it" }).click();
    await page.unrouteAll();
    return page;
  }

  /** Each walks a tile or so, north or south, and the other sees where it stops. */
  async function expectTheySeeEachOtherWalk(): Promise<void> {
    const walk = async (walker: Page, watcher: Page): Promise<void> => {
      const { name, x, y } = ((await selfOf(walker)) as SceneSelf).avatar;
      const goal = { x, y: y < 2 ? 2.8 : 1.2 };
      await click(walker, goal);
      await expect.poll(() => avatarOn(watcher, name)).toMatchObject({ y: expect.closeTo(goal.y, 0), moving: false });
    };
    await Promise.all([walk(ada, bob), walk(bob, ada)]);
  }

  /** Pickups are granted, all that were ever confirmed stand, and Ada is who she was. */
  async function expectPlayGoesOn(): Promise<void> {
    await Promise.all([crowd.gather(), expectTheySeeEachOtherWalk()]);
    const { checked, ...audit } = await crowd.audit();
    expect(audit).toEqual({ lost: 0, doubled: 0, faults: [] });
    expect(checked).toBeGreaterThanOrEqual(BOTS);
    expect(await selfOf(ada)).toMatchObject(adaAsWounded);
  }

  beforeAll(async () => {
    rig = new Rig();
    network = await buildNetwork(rig);
    const log = ["--log-level", "error"];
    const match = ["--map", rig.write("field.map", FIELD), "--servers", "4", "--match-seconds", "3600"];
    cluster = await deploy(rig, {
      redis: network.redis,
      servers: [network.serverA, network.serverB].map((machine) => ({
        machine,
        flags: ["--port", "443", ...match, ...log],
      })),
      proxies: [
        { machine: network.openProxy, flags: log },
        { machine: network.hiddenProxy, flags: ["--public-address", network.hiddenProxy.address, ...log] },
      ],
      tls: true,
    });
    const chromium = network.home.namespace.command(findChromium() as string, []).flat();
    const script = rig.write("chromium", `#!/bin/sh\nexec ${chromium.map((word) => `'${word}'`).join(" ")} "$@"\n`);
    chmodSync(script, 0o700);
    browser = await launchBrowser(script, network.serverA.address);
    ({ call: crowd } = await rig.worker(
      network.crowd,
      new URL("namespaces/audit-process.ts", import.meta.url),
      cluster.trust,
    ));
  });

  afterAll(async () => {
    await browser?.close();
    await rig.close();
  });

  test("the doctor, from behind one NAT, reaches both proxies, one of them behind another", async () => {
    const doctor = rig.command(network.home, ["doctor", cluster.url, "--timeout", "20"], cluster.trust);
    expect(await doctor.json).toMatchObject({ ok: true, proxies: [{ ok: true }, { ok: true }] });
  });

  test("two people on an https page play by WebRTC on proxies with no certificate, and bots join them", async () => {
    [ada, bob] = await Promise.all([arrive("Ada", "warrior", "Azure", HIDDEN), arrive("Bob", "archer", "Ember", OPEN)]);
    for (const page of [ada, bob]) {
      expect(await page.evaluate("[location.protocol, isSecureContext]")).toEqual(["https:", true]);
      await expect.poll(() => page.evaluate("nearfield.transport")).toBe("webrtc");
    }
    expect([await proxyOf(ada), await proxyOf(bob)]).toEqual([HIDDEN, OPEN]);

    await Promise.all([click(ada, POTION), click(bob, BOB_STANDS)]);
    await expect.poll(() => selfOf(ada)).toMatchObject({ potions: 1, avatar: { moving: false, shielded: false } });
    await expect.poll(() => selfOf(bob)).toMatchObject({ avatar: { moving: false } });
    const { avatar } = (await selfOf(ada)) as SceneSelf;
    await click(bob, avatar, "right");
    adaAsWounded = {
      potions: 1,
      avatar: { id: avatar.id, health: USUAL_TUNING.warrior.health - USUAL_TUNING.archer.damage },
    };
    await expect.poll(() => selfOf(ada)).toMatchObject(adaAsWounded);
    // The potion will come back, and she must not walk over it again.
    await click(ada, { x: POTION.x - 2, y: POTION.y });
    await crowd.join(cluster.url, BOTS, network.crowd.address);
    await expect
      .poll(() => selfOf(ada))
      .toMatchObject({ avatar: { x: expect.closeTo(POTION.x - 2, 0), moving: false } });

    expect(new Set(await crowd.proxies())).toEqual(new Set([OPEN, HIDDEN]));
    await expectPlayGoesOn();
  });

  test("the proxies lose their link: play goes through the servers, and the link heals", async () => {
    const links = async () =>
      (await Promise.all(cluster.proxies.map((proxy) => metrics(proxy, 'proxy_links{to="proxy"}')))).flat();
    const peersDown = () => metrics(cluster.servers[0], "world_proxy_peers_down");
    await expect.poll(links, SLOWLY).toEqual([1, 1]);
    const heal = cut(network.openProxy, network.hiddenProxy);
    await expectPlayGoesOn();
    await expect.poll(peersDown, SLOWLY).toEqual([1, 1]);
    // Once they have given the link up, healing takes a new handshake across the NAT.
    await expect.poll(links, SLOWLY).toEqual([0, 0]);
    heal();
    await expect.poll(links, SLOWLY).toEqual([1, 1]);
    await expect.poll(peersDown, SLOWLY).toEqual([0, 0]);
  });

  test("the healed fast path crosses the NAT with no server running at all", async () => {
    for (const server of cluster.servers) server.signal("SIGSTOP");
    await expectTheySeeEachOtherWalk().finally(() => {
      for (const server of cluster.servers) server.signal("SIGCONT");
    });
    await expectPlayGoesOn();
  });

  test("the server with the match room is killed: the other adopts all, and nothing is lost or doubled", async () => {
    const holdsMatch = async (server: Member) => (await server.rooms()).includes(MATCH_ROOM);
    const [victim, heir] = (await holdsMatch(cluster.servers[0])) ? cluster.servers : cluster.servers.toReversed();
    const rooms = await victim.rooms();
    expect(rooms).toContain(MATCH_ROOM);
    const outage = await crowd.killServer({ pid: victim.pid, signal: "SIGKILL" }, rooms);
    expect(outage.rejoined).toBe(0);
    expect(outage.turnsSeen).toBeGreaterThan(0);
    await expect.poll(() => roomsOf(heir), SLOWLY).toEqual(ROOMS);
    await expectPlayGoesOn();

    await victim.restart();
    await expect.poll(() => roomsOf(victim), SLOWLY).not.toEqual([]);
  });

  test("a server is paused and woken: it finds its rooms gone, and does no harm", async () => {
    const [heir, victim] = cluster.servers;
    const outage = await crowd.killServer({ pid: victim.pid, signal: "SIGSTOP" }, await victim.rooms());
    expect(outage.rejoined).toBe(0);
    await expect.poll(() => roomsOf(heir), SLOWLY).toEqual(ROOMS);
    victim.signal("SIGCONT");
    await expect.poll(() => roomsOf(victim), SLOWLY).toEqual([]);
    await expectPlayGoesOn();
  });

  test("Redis is killed and started again: people walk meanwhile, and it is the same match", async () => {
    await crowd.gather();
    await cluster.redis.kill();
    const states = () =>
      Promise.all(cluster.servers.map(async (server) => JSON.parse(await server.read("/cluster")).redis));
    await Promise.all([expectTheySeeEachOtherWalk(), expect.poll(states, SLOWLY).toEqual(["away", "away"])]);
    cluster.redis = await cluster.redis.restart();
    await expect.poll(states, SLOWLY).toEqual(["connected", "connected"]);
    await expectPlayGoesOn();
  });

  test("a proxy is killed: its players are on the other, with the same avatar, health and inventory", async () => {
    expect(await proxyOf(ada)).toBe(HIDDEN);
    const outage = await crowd.killProxy({ pid: cluster.proxies[HIDDEN].pid, signal: "SIGKILL" }, HIDDEN);
    expect(outage.rejoined).toBe(BOTS / 2);
    expect(new Set(await crowd.proxies())).toEqual(new Set([OPEN]));
    await expect.poll(() => proxyOf(ada)).toBe(OPEN);
    await expect.poll(() => ada.getByRole("status").innerText()).not.toMatch(/Reconnecting|Trying again/);
    await expectPlayGoesOn();
    expect(await avatarOn(bob, "Ada")).toMatchObject(adaAsWounded.avatar);
  });
});
