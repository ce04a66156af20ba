/** The players of one side, in a process of their own. */
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { fetchListing, TICKETS_PATH } from "@nearfield/control";
import { Crowd } from "@nearfield/crowd/crowd";
import { createGame } from "@nearfield/games";
import { fighter } from "@nearfield/games/battle";
import type { GameSpec } from "@nearfield/rules";
import { createLog } from "@nearfield/runtime";
import { serve } from "../rig/rig.ts";
import type { World } from "../rig/world.ts";
import { Duels, duellistSite } from "./duels.ts";
import { LoadContext } from "./load-context.ts";
import { joinOurs } from "./our-player.ts";
import { PeerDuellist } from "./peer-duellist.ts";
import { PeerPlayer } from "./peer-player.ts";
import { LOOK_MS, type Quality } from "./watch.ts";

const JOIN_WITHIN_MS = 60_000;
const LAG_RESOLUTION_MS = 10;

/** Players take turns at the proxies, or at the peer's URLs. */
export type Target =
  | { readonly side: "ours"; readonly world: World; readonly localAddress: string; readonly fighting: boolean }
  | { readonly side: "peer"; readonly urls: readonly string[] };

export interface Arrival {
  readonly spec: GameSpec;
  readonly target: Target;
  readonly players: number;
  /** How many may be joining at one time. */
  readonly atOnce: number;
  readonly observers: number;
  /** They set out at `setPace`, which leaves the cores to those who are still joining. */
  readonly standing?: boolean;
  /** They fight in pairs, on `duelGround`. */
  readonly duelling?: boolean | undefined;
}

export interface LoadWindow {
  /** How late this process ran its timers, at the 99th percentile. */
  readonly lagMs: number;
  /** Players that were away, and connections that were lost. */
  readonly dropouts: number;
  readonly attacks: number;
  /** Of the peer's patches. */
  readonly payloadBytes: number;
}

const lag = monitorEventLoopDelay({ resolution: LAG_RESOLUTION_MS });
const peerPlayers: PeerPlayer[] = [];
let context: LoadContext;
let crowd: Crowd;
let duels: Duels | undefined;
const counts = { losses: 0, attacks: 0 };

function joinOne(target: Target, index: number): Promise<void> {
  const siteOf = (sites: number): number => (duels ? duellistSite(index, sites) : index % sites);
  if (target.side === "peer") {
    const player = duels ? new PeerDuellist(context, index, duels) : new PeerPlayer(context, index);
    peerPlayers.push(player);
    return player.join(target.urls[siteOf(target.urls.length)] as string);
  }
  const { world, localAddress, fighting } = target;
  const { id, url } = world.proxies[siteOf(world.proxies.length)] as World["proxies"][number];
  const mind = duels ?? (fighting ? fighter : context.walk);
  return joinOurs(context, index, {
    crowd,
    proxy: id,
    proxyUrl: url,
    localAddress,
    mind,
    counts,
  });
}

async function arrive({ target, players, atOnce }: Arrival): Promise<number[]> {
  if (target.side === "ours") {
    const wanted = new Set(target.world.proxies.map(({ id }) => id)).size;
    while ((await fetchListing(target.world.url)).proxies.length < wanted) await sleep(100);
    crowd ??= await Crowd.open({ worldUrl: target.world.url, log: createLog("load", "error") });
  }
  const waitsMs: number[] = [];
  const first = context.watch.players.length;
  const queue = Array.from({ length: players }, (_, index) => first + index).values();
  const joinInTurn = async (): Promise<void> => {
    for (const index of queue) {
      const startMs = performance.now();
      await joinOne(target, index);
      waitsMs.push(performance.now() - startMs);
    }
  };
  await Promise.all(Array.from({ length: atOnce }, joinInTurn));
  return waitsMs;
}

const load = {
  /** Adds players, and returns how long each waited to play. */
  async join(arrival: Arrival): Promise<number[]> {
    context ??= new LoadContext(createGame(arrival.spec), arrival.players, arrival.observers);
    if (arrival.duelling) duels ??= new Duels(context, arrival.players);
    context.standing = arrival.standing ?? false;
    const waitsMs = await Promise.race([arrive(arrival), sleep(JOIN_WITHIN_MS, undefined)]);
    if (waitsMs) return waitsMs;
    const playing = context.watch.players.filter((player) => player.playing).length;
    throw new Error(`only ${playing} of ${arrival.players} players joined in ${JOIN_WITHIN_MS / 1000} s`);
  },
  setPace(turnMs: number): void {
    context.turnMs = turnMs;
    context.standing = false;
  },
  begin(): void {
    Object.assign(counts, { losses: 0, attacks: 0 });
    for (const player of peerPlayers) player.payloadBytes = 0;
    lag.reset();
    context.watch.begin(performance.now());
  },
  end(): LoadWindow {
    context.watch.end();
    return {
      lagMs: lag.percentile(99) / 1e6 - LAG_RESOLUTION_MS,
      attacks: counts.attacks,
      dropouts: counts.losses + context.watch.players.filter(({ playing }) => !playing).length,
      payloadBytes: peerPlayers.reduce((sum, { payloadBytes }) => sum + payloadBytes, 0),
    };
  },
  takeQuality: (): Quality[] => context.watch.take(performance.now()),
};
export type Load = typeof load;

// Each page has a connection of its own, which has closed by the time that it renews its tickets. These would share a
// few.
const pooledFetch = fetch;
globalThis.fetch = (url, init) =>
  pooledFetch(
    url,
    `${url}`.endsWith(TICKETS_PATH) ? { ...init, headers: { ...init?.headers, Connection: "close" } } : init,
  );

lag.enable();
setInterval(() => context?.watch.look(performance.now()), LOOK_MS);
serve(load);
