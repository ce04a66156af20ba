/** The players that one core of a region server holds, beside those that one core of the peer holds. */
import type { Benchmark, BenchOptions } from "../benchmark.ts";
import { compare, type Measured, onBothSides } from "../comparison.ts";
import { spreadGround } from "../maps.ts";
import { certify } from "../rig/certificate.ts";
import { Profiles } from "../rig/profiles.ts";
import { LOOPBACK, withRig } from "../rig/rig.ts";
import { starvation } from "../rig/starvation.ts";
import { Usage } from "../rig/usage.ts";
import type { Feeder } from "../tape/feeder-process.ts";
import type { Recorder } from "../tape/recorder-process.ts";
import type { Script } from "../tape/recording.ts";
import type { Region } from "../tape/region-process.ts";
import { checkReplay, type Tape } from "../tape/tape.ts";
import { PACES_MS, runTrial, TICK_MS } from "../trial.ts";

const NAME = "server-capacity";
const PLAYERS = 10_000;
const PROXIES = 8;
/** Of the players, at each pace after the first. A tape of all of them would take minutes to record. */
const LATER_SHARE = 0.2;
/** The peer then has most of a core to do, and its load still fits on another. */
const PEER_SHARE = 0.08;

interface Capacity {
  /** `players`, scaled to a full core. */
  readonly capacity: number;
  readonly players: number;
  readonly serverCores: number;
}

function script(name: string): URL {
  return new URL(`../tape/${name}-process.ts`, import.meta.url);
}

async function playTape(wanted: number, turnMs: number, options: BenchOptions): Promise<Measured<Capacity>> {
  const { warmUp = 1, seconds = 1, repeats = 3 } = options;
  const shares = Array.from({ length: PROXIES }, () => Math.ceil(wanted / PROXIES));
  const players = PROXIES * (shares[0] as number);
  const plan: Script = { ground: spreadGround(players), servers: 1, shares, warmUp, seconds, repeats, turnMs };
  options.progress(`${NAME}: recording ${players} players`);
  const { servers, windows } = await withRig(async (rig) =>
    (
      await rig.worker<Recorder>(LOOPBACK, script("recorder"), {
        NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --max-semi-space-size=128`,
      })
    ).call.record(plan),
  );
  const tape = servers[0] as Tape;

  options.progress(`${NAME}: ours, ${players} players`);
  const played = await withRig(async (rig) => {
    const certificate = await certify(rig, [LOOPBACK.address]);
    const profiles = new Profiles(rig, options.cpuProf, `${NAME}-ours`);
    const [{ call: region }, { call: feeder }] = await Promise.all([
      rig.worker<Region>(LOOPBACK, script("region"), profiles.environment("server")),
      rig.worker<Feeder>(LOOPBACK, script("feeder"), certificate.trust),
    ]);
    await feeder.connect(`https://${LOOPBACK.address}:${await region.open(plan, tape, certificate)}`, tape);
    const originMs = Date.now();
    const measure = async () => {
      const results = [];
      for (const [index, { fromMs, toMs, ...quality }] of windows.entries()) {
        await region.play(fromMs, originMs);
        if (index === 0) profiles.start();
        const from = new Usage();
        const { cpuMs, latestMs } = await region.play(toMs, originMs);
        const serverCores = cpuMs / (toMs - fromMs);
        const figures = { capacity: players / serverCores, players, serverCores, latestMs, ...quality };
        const late = latestMs > 2 * TICK_MS ? ["the server ran over two ticks late"] : [];
        results.push({ figures, starved: [...starvation(from, new Usage()), ...late] });
        if (index === repeats - 1) await profiles.stop();
      }
      await region.play(Number.POSITIVE_INFINITY, originMs);
      return results;
    };
    const [results] = await Promise.all([measure(), feeder.play(originMs)]);
    // Counted where they arrive, since a server that skipped its sockets would pass for a cheap one.
    checkReplay(tape, await feeder.received(tape.sentBytes));
    return results;
  });
  return {
    turnMs,
    windows: played.map(({ figures }) => figures),
    starved: [...new Set(played.flatMap(({ starved }) => starved))],
  };
}

async function ours(players: number, options: BenchOptions): Promise<Measured<Capacity>[]> {
  const [first = 0, ...later] = options.turnMs ?? PACES_MS;
  const paces = [await playTape(players, first, options)];
  for (const turnMs of later)
    paces.push(await playTape(players * LATER_SHARE, turnMs, { ...options, cpuProf: undefined }));
  return paces;
}

async function peer(players: number, options: BenchOptions): Promise<Measured<Capacity>[]> {
  const { spec } = spreadGround(players);
  const workload = { name: NAME, spec, players, observers: 16, sites: 1, seconds: 2, warmUp: 4 };
  return (await runTrial("peer", workload, options)).map((pace) => ({
    ...pace,
    windows: pace.windows.map((figures) => {
      const serverCores = (figures.serverCpuUs * players) / (TICK_MS * 1000);
      const tickShare = Math.min(1, ((figures.ticksPerS ?? 0) * TICK_MS) / 1000);
      return { capacity: (players * tickShare) / serverCores, players, serverCores, ...figures };
    }),
  }));
}

export const capacity: Benchmark = {
  name: NAME,
  rows: [NAME],
  async run(options) {
    const { players = PLAYERS } = options;
    const sides = await onBothSides(options, (side) =>
      side === "ours" ? ours(players, options) : peer(Math.max(2, Math.round(players * PEER_SHARE)), options),
    );
    return [compare(sides, { name: NAME, unit: "players/core", figure: "capacity", better: "higher", target: 10 })];
  },
};
