import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ClientCore } from "@nearfield/client-core";
import { createLog, fetchListing, joinWorld } from "@nearfield/driver";
import { createGame, type Game } from "@nearfield/rules";
import { Churn } from "./churn.ts";
import { type Finding, type History, isLeftOver, judge, type Sample } from "./flatness.ts";
import { Probes } from "./probes.ts";
import { SoakWorld, type Urls } from "./soak-world.ts";
import { until } from "./until.ts";

const SAMPLES = 90;
const MATCHES = 6;
const START_WITHIN_MS = 30_000;
/** Longer than every timeout that clears up after a player. */
const REST_WITHIN_MS = 60_000;
/** A proxy asks for its regions, and then for its links to the other proxies, at a sweep every 400 ms. */
const LINKS_MS = 1500;

export interface SoakOptions {
  readonly seconds: number;
  readonly players: number;
  readonly proxies: number;
  readonly redis?: string | undefined;
}

export interface SoakReport {
  readonly ok: boolean;
  /** Why it failed. */
  readonly faults: readonly string[];
  readonly seconds: number;
  readonly matches: number;
  readonly visits: Churn["visits"];
  readonly findings: readonly Finding[];
  readonly histories: readonly History[];
}

/** It watches the middle of the map throughout, so its proxy has the same links at the end as at the start. */
async function seatWatcher(worldUrl: string, game: Game, proxy: number): Promise<ClientCore> {
  const client = new ClientCore(game, {
    key: randomUUID(),
    name: "Watcher",
    className: "warrior",
    bot: true,
    spectator: true,
  });
  const log = createLog("soak", "error");
  const stay = joinWorld({ worldUrl, client, log, choose: (listed) => listed.filter(({ id }) => id === proxy) });
  if (!(await until(() => client.playing, START_WITHIN_MS))) throw new Error(`Proxy ${proxy + 1} takes no player.`);
  stay.act((nowMs) => client.watch(game.map.width / 2, game.map.height / 2, nowMs));
  return client;
}

function faultsOf(findings: readonly Finding[], { visits, failures }: Churn, matches: number): string[] {
  const missed = Object.entries(visits).flatMap(([ending, counts]) =>
    Object.entries(counts).flatMap(([transport, count]) => (count === 0 ? `${ending} over ${transport}` : [])),
  );
  return [
    ...findings
      .filter(({ verdict }) => verdict === "grows" || verdict === "left over")
      .map(({ process, figure, verdict }) => `${process}, ${figure}: ${verdict}`),
    ...[...failures].map(([cause, count]) => `${count} × ${cause}`),
    ...missed.map((visit) => `no visit of the kind "${visit}" was made`),
    ...(matches < 2 ? ["no second match began"] : []),
  ];
}

async function soakIn(
  urls: Urls,
  probes: Probes,
  options: SoakOptions,
  progress: (text: string) => void,
): Promise<SoakReport> {
  const { seconds, players, proxies } = options;
  const { worldUrl } = urls;
  const game = createGame((await fetchListing(worldUrl)).spec);
  const [watcher] = await Promise.all(Array.from({ length: proxies }, (_, id) => seatWatcher(worldUrl, game, id)));
  await sleep(LINKS_MS);
  const before = await probes.sample();
  const firstRound = watcher?.standings?.round ?? 0;

  const churn = new Churn(urls, game, Math.min(6, seconds / 8));
  const over = AbortSignal.timeout(seconds * 1000);
  const churning = churn.run(players, over);
  const during: Map<string, Sample>[] = [];
  const startMs = performance.now();
  while (await sleep(Math.max(1000, (seconds * 1000) / SAMPLES), true, { signal: over }).catch(() => false)) {
    const samples = await probes.sample();
    const heaps = [...samples].map(([name, { heapBytes }]) => `${name} ${(heapBytes / 2 ** 20).toFixed(1)} MB`);
    if (during.push(samples) % 3 === 0)
      progress(`${Math.round((performance.now() - startMs) / 1000)} s: ${heaps.join(", ")}`);
  }
  await churning;
  const matches = (watcher?.standings?.round ?? 0) - firstRound + 1;

  progress("The players have gone. Waiting for the world to clear up after them.");
  const after = new Map<string, Sample>();
  const isCleared = async (): Promise<boolean> => {
    const pending = ([name, first]: [string, Sample]): boolean => isLeftOver(first, after.get(name));
    const samples = await probes.sample();
    for (const [name] of [...before].filter(pending)) after.set(name, samples.get(name) as Sample);
    return ![...before].some(pending);
  };
  await until(isCleared, REST_WITHIN_MS, 500);

  const histories = [...before].map(([process, first]) => ({
    process,
    before: first,
    during: during.map((samples) => samples.get(process) as Sample),
    after: after.get(process) as Sample,
  }));
  const findings = histories.flatMap((history) => judge(history, seconds));
  const faults = faultsOf(findings, churn, matches);
  return { ok: faults.length === 0, faults, seconds, matches, visits: churn.visits, findings, histories };
}

/** The caller must end the process afterwards: the sockets of vanished players are left open on purpose. */
export async function runSoak(options: SoakOptions, progress: (text: string) => void): Promise<SoakReport> {
  const probes = await Probes.open();
  const world = new SoakWorld(probes);
  process.once("exit", () => world.stop());
  const matchSeconds = Math.min(120, Math.ceil(options.seconds / MATCHES));
  const urls = await world.start({ ...options, matchSeconds });
  progress(`Soaking the world at ${urls.worldUrl} for ${options.seconds} s.`);
  return soakIn(urls, probes, options, progress);
}
