/** One side under load: a warm-up, and then measured windows at each pace of turning. */
import { setTimeout as sleep } from "node:timers/promises";
import { settingsSchema } from "@nearfield/rules";
import type { BenchOptions, Side } from "./benchmark.ts";
import type { Measured } from "./comparison.ts";
import { LONGEST_LEG, USUAL_TURN_MS } from "./load/load-context.ts";
import type { Quality } from "./load/watch.ts";
import type { Traffic } from "./rig/network.ts";
import { withRig } from "./rig/rig.ts";
import { starvation } from "./rig/starvation.ts";
import { coresUsed, Usage } from "./rig/usage.ts";
import { type Layout, openTestbed, type Testbed } from "./testbed.ts";

export const PACES_MS = [USUAL_TURN_MS, 333];
const { tickRate: TICK_RATE } = settingsSchema.parse({});
export const TICK_MS = 1000 / TICK_RATE;

export const JOINING_AT_ONCE = 16;
const MOST_DROPOUTS = 0.05;
const MOST_MISSING_SHARE = 0.05;
const MOST_MISSED_BLOW_SHARE = 0.25;
const TAIL_MS = 1000;
const LOSSY_TAIL_MS = 3000;

export interface Workload extends Layout {
  readonly players: number;
  readonly observers: number;
  readonly duelling?: boolean;
  /** The defaults for the options of these names. */
  readonly seconds: number;
  readonly warmUp: number;
}

/** Bytes and packets are per player and second, both ways. CPU is in µs per player and tick. */
interface Costs {
  readonly wireBytes: number;
  readonly wireBytesDown: number;
  readonly wirePackets: number;
  readonly serverBytes: number;
  readonly serverConnections: number;
  readonly betweenProxiesBytes: number;
  readonly cpuUs: number;
  readonly serverCpuUs: number;
  readonly proxyCpuUs: number;
  readonly loadCores: number;
  readonly loadLagMs: number;
  readonly attacksPerS: number;
  /** The peer's only. */
  readonly payloadBytesDown?: number;
  readonly ticksPerS?: number;
}

export type Figures = Costs & Quality;

async function measureWindow(testbed: Testbed, players: number, seconds: number) {
  const { hosts, load, serverPid, proxyPids } = testbed;
  const read = async () => ({
    ticks: (await testbed.ticks?.()) ?? 0,
    usage: new Usage(),
    traffic: [hosts.players, hosts.server, ...hosts.proxies].map((host) => host.traffic()),
  });
  await load.call.begin();
  const from = await read();
  await sleep(seconds * 1000);
  const to = await read();
  const { lagMs, dropouts, payloadBytes, attacks } = await load.call.end();

  // Absent players cost nothing, which would pass for a good figure.
  if (dropouts > MOST_DROPOUTS * players) {
    throw new Error(`${dropouts} dropouts among ${players} players: the machine cannot carry this run. Try fewer.`);
  }
  const spanS = (to.usage.atMs - from.usage.atMs) / 1000;
  const rates = (count: keyof Traffic): number[] =>
    to.traffic.map((traffic, host) => (traffic[count] - (from.traffic[host]?.[count] ?? 0)) / spanS / players);
  const cpuUs = (pids: readonly number[]): number => (coresUsed(pids, from.usage, to.usage) * TICK_MS * 1000) / players;
  const [wireBytes = 0, serverBytes = 0, ...proxyBytes] = rates("bytes");
  const atProxies = proxyBytes.reduce((sum, bytes) => sum + bytes, 0);
  const ticksPerS = (to.ticks - from.ticks) / spanS;
  const costs: Costs = {
    wireBytes,
    wireBytesDown: rates("bytesIn")[0] ?? 0,
    wirePackets: rates("packets")[0] ?? 0,
    serverBytes,
    serverConnections: hosts.server.tcpConnections(),
    // What the proxies carry besides, they have each counted once.
    betweenProxiesBytes: proxyBytes.length > 1 ? (atProxies - wireBytes - serverBytes) / 2 : 0,
    cpuUs: cpuUs([serverPid, ...proxyPids]),
    serverCpuUs: cpuUs([serverPid]),
    proxyCpuUs: cpuUs(proxyPids),
    loadCores: coresUsed([load.pid], from.usage, to.usage),
    loadLagMs: lagMs,
    attacksPerS: attacks / spanS,
    ...(testbed.ticks && { ticksPerS, payloadBytesDown: payloadBytes / spanS / players }),
  };
  const starved = [
    ...starvation(from.usage, to.usage),
    ...(lagMs > TICK_MS ? ["the load ran over a tick late"] : []),
    ...(dropouts > 0 ? ["players lost their connections"] : []),
    ...(testbed.ticks && ticksPerS < 0.95 * TICK_RATE - 1 / spanS ? ["the peer missed ticks"] : []),
  ];
  return { costs, starved };
}

export function runTrial(side: Side, workload: Workload, options: BenchOptions): Promise<Measured<Figures>[]> {
  const { name, spec, players, observers, distances, duelling } = workload;
  const { seconds = workload.seconds, warmUp = workload.warmUp, repeats = 3, turnMs: paces = PACES_MS } = options;
  return withRig(async (rig) => {
    options.progress(`${name}: ${side}, ${players} players`);
    const testbed = await openTestbed(rig, side, workload, options);
    const { load, target, profiles } = testbed;
    await load.call.join({ spec, target, players, atOnce: JOINING_AT_ONCE, observers, duelling, standing: true });
    await testbed.startLosing?.();

    const measured = [];
    for (const [index, turnMs] of paces.entries()) {
      await load.call.setPace(turnMs);
      await sleep(index === 0 ? warmUp * 1000 : Math.min(warmUp * 1000, LONGEST_LEG * (paces[index - 1] ?? 0)));
      if (index === 0) profiles.start();
      const windows = [];
      while (windows.length < repeats)
        windows.push(await measureWindow(testbed, players, index === 0 ? seconds : seconds / 2));
      measured.push({ turnMs, windows });
    }
    await sleep(distances?.loss ? LOSSY_TAIL_MS : TAIL_MS);
    const qualities = await load.call.takeQuality();
    await profiles.stop();
    // A side that shows its players nothing is cheap too.
    if (qualities.some(({ missingShare }) => missingShare > MOST_MISSING_SHARE)) {
      throw new Error(`${side}: players did not hold the avatars in their views`);
    }
    for (const { hits, missedBlowShare } of duelling ? qualities : []) {
      if (hits === 0) throw new Error(`${side}: no blow landed in a window. Try a longer one.`);
      if (missedBlowShare > MOST_MISSED_BLOW_SHARE)
        throw new Error(`${side}: ${Math.round(100 * missedBlowShare)}% of a window's blows did not land`);
    }
    return measured.map(({ turnMs, windows }) => ({
      turnMs,
      windows: windows.map(({ costs }) => ({ ...costs, ...(qualities.shift() as Quality) })),
      starved: [...new Set(windows.flatMap(({ starved }) => starved))],
    }));
  });
}
