/**
 * From a signal to a proxy until its players are back in play at another:
 * `node apps/web/bench/failover.ts [SIGSTOP|SIGKILL] [OPTIONS OF up]`.
 * Each round has a page on WebRTC, a page on a WebSocket and a Node player at the proxy that dies.
 */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { joinWorld } from "@nearfield/client";
import { ClientCore, type Scene, type SceneSelf } from "@nearfield/client-core";
import { fetchListing } from "@nearfield/control/world-listing";
import { createGame } from "@nearfield/games";
import type { BattleState } from "@nearfield/games/battle";
import { createLog } from "@nearfield/runtime";
import type { Page } from "playwright-core";
import { play } from "../../../e2e/browser.ts";
import { startWorld, type World } from "../../../e2e/world.ts";
import { report, summary } from "./measure.ts";

const ROUNDS = 3;
const LOOK_MS = 5;
const GIVE_UP_MS = 15_000;

const [signal = "SIGSTOP", ...upOptions] = process.argv.slice(2);

interface TimedPlayer {
  readonly name: string;
  /** Resolves with the wall clock's time. */
  movedFrom(proxy: number): Promise<number>;
  scene(): Promise<Scene | undefined>;
}

async function pagePlayer(page: Page, world: World, transport: "webrtc" | "websocket"): Promise<TimedPlayer> {
  // Drawing without a GPU would take the cores that the world needs.
  await page.setViewportSize({ width: 320, height: 240 });
  if (transport === "websocket") await page.addInitScript("delete RTCPeerConnection; delete webkitRTCPeerConnection");
  await page.route(`${world.proxies[1]?.url}/ping`, (route) => sleep(500).then(() => route.continue()));
  await page.goto(world.url);
  await play(page, transport);
  await page.waitForFunction((wanted) => window.nearfield.transport === wanted, transport);
  if ((await page.evaluate(() => window.nearfield.proxy)) !== 0) throw new Error("A page chose the wrong proxy.");
  const moved = (from: number): number | false => {
    const { proxy = from, playing } = window.nearfield;
    return proxy !== from && playing && Date.now();
  };
  return {
    name: `page, ${transport}`,
    movedFrom: async (from) =>
      Number(await (await page.waitForFunction(moved, from, { polling: LOOK_MS, timeout: GIVE_UP_MS })).jsonValue()),
    scene: () => page.evaluate(() => window.nearfield.scene()),
  };
}

async function round(open: () => Promise<Page>): Promise<[string, number][]> {
  const world = await startWorld("--map", "duel", ...upOptions);
  const { pid = Number.NaN } = world.proxies[0] ?? {};
  const game = createGame((await fetchListing(world.url)).spec);
  const client = new ClientCore(game, { key: randomUUID(), name: "Node", className: "mage" });
  const session = joinWorld({ worldUrl: world.url, client, log: createLog("bench", "warn") });
  const node: TimedPlayer = {
    name: "Node, websocket",
    async movedFrom(from) {
      const untilMs = Date.now() + GIVE_UP_MS;
      while (!client.playing || session.proxy === from) {
        if (Date.now() > untilMs) throw new Error("The Node player did not come back.");
        await sleep(LOOK_MS);
      }
      return Date.now();
    },
    scene: async () => client.scene(performance.now()),
  };
  const pages = [await open(), await open()] as const;
  try {
    const all = [await pagePlayer(pages[0], world, "webrtc"), await pagePlayer(pages[1], world, "websocket"), node];
    const belongings = async (): Promise<string> => {
      const selves = (await Promise.all(all.map(({ scene }) => scene()))).map((scene) => scene?.self);
      return JSON.stringify(
        (selves as (SceneSelf<BattleState> | undefined)[]).map((self) => [
          self?.avatar.id,
          self?.health,
          self?.potions,
        ]),
      );
    };
    await sleep(500 + 500 * Math.random());
    const before = await belongings();
    const moves = Promise.all(all.map(({ movedFrom }) => movedFrom(0)));
    const signalledMs = Date.now();
    process.kill(pid, signal);
    const movedMs = await moves.finally(() => signal === "SIGSTOP" && process.kill(pid, "SIGKILL"));
    if ((await belongings()) !== before) throw new Error("A player came back changed.");
    return all.map(({ name }, place) => [name, (movedMs[place] as number) - signalledMs]);
  } finally {
    session.stop();
    await Promise.all([world.stop(), ...pages.map((page) => page.context().close())]);
  }
}

await report({ stop: async () => {} }, async (open) => {
  const samples = [];
  for (let done = 0; done < ROUNDS; done++) samples.push(...(await round(open)));
  return [...Map.groupBy(samples, ([name]) => name)].map(([player, own]) => {
    const { median, max } = summary(own.map(([, tookMs]) => tookMs));
    return { signal, player, medianMs: median, worstMs: max };
  });
});
