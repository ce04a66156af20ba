import { setTimeout as sleep } from "node:timers/promises";
import { Churn } from "./churn.ts";
import { type Finding, type History, isLeftOver, judge, type Sample } from "./flatness.ts";
import { Probes } from "./probes.ts";
import { SoakWorld, type Urls } from "./soak-world.ts";
import { until } from "./until.ts";
import { Watchers } from "./watchers.ts";

const SAMPLES = 90;
const MATCHES = 6;
/** Longer than every timeout that clears up after a player. */
const REST_WITHIN_MS = 60_000;
/** A change of map sends everyone away, and a match must leave time to come back. */
const MATCH_SECONDS = { least: 1, leastInRotation: 10, most: 120 };

export interface SoakOptions {
  readonly seconds: number;
  readonly players: number;
  readonly proxies: number;
  readonly topology: string;
  readonly redis?: string | undefined;
  readonly rotate?: boolean | undefined;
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
  const watchers = new Watchers(urls.worldUrl, proxies);
  /** Between two runs of the world, its links are down and the figures are too low. */
  const sample = async (): Promise<Map<string, Sample>> => {
    const crowd = await watchers.ready();
    const samples = await probes.sample();
    return watchers.crowd === crowd ? samples : sample();
  };
  const before = await sample();
  const firstRound = watchers.round;

  const churn = new Churn(urls, watchers, Math.min(6, seconds / 8));
  const over = AbortSignal.timeout(seconds * 1000);
  const churning = churn.run(players, over);
  // Whatever stops the churn stops the next sample too.
  churning.catch(() => {});
  const during: Map<string, Sample>[] = [];
  const startMs = performance.now();
  while (await sleep(Math.max(1000, (seconds * 1000) / SAMPLES), true, { signal: over }).catch(() => false)) {
    const samples = await sample();
    const heaps = [...samples].map(([name, { heapBytes }]) => `${name} ${(heapBytes / 2 ** 20).toFixed(1)} MB`);
    if (during.push(samples) % 3 === 0)
      progress(`${Math.round((performance.now() - startMs) / 1000)} s: ${heaps.join(", ")}`);
  }
  await churning;
  const matches = watchers.round - firstRound + 1;

  progress("The players have gone. Waiting for the world to clear up after them.");
  const after = new Map<string, Sample>();
  const isCleared = async (): Promise<boolean> => {
    const pending = ([name, first]: [string, Sample]): boolean => isLeftOver(first, after.get(name));
    const samples = await sample();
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
  const least = options.rotate ? MATCH_SECONDS.leastInRotation : MATCH_SECONDS.least;
  const matchSeconds = Math.max(least, Math.min(MATCH_SECONDS.most, Math.ceil(options.seconds / MATCHES)));
  const urls = await world.start({ ...options, matchSeconds });
  progress(`Soaking the world at ${urls.worldUrl} for ${options.seconds} s.`);
  return soakIn(urls, probes, options, progress);
}
