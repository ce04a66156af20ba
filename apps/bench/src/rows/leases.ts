/**
 * What movement leases save the region servers. A scenario runs once with them and once with `authority.movement=server`.
 * Each server's inputs are taped, and then fed to a fresh core, so that only the servers are timed.
 */
import { Experiment } from "@nearfield/lab";
import { loadScenario } from "@nearfield/loaders/load-scenario";
import type { Core, Output } from "@nearfield/protocol";
import { ServerCore } from "@nearfield/server-core";
import { type Benchmark, type BenchOptions, type Row, ratioOf } from "../benchmark.ts";
import { spreadOf } from "../spread.ts";

/** The most that servers with leases may take, as a share of what they take without. */
interface Target {
  readonly cpu: number;
  readonly bytes: number;
}

const NO_WORSE: Target = { cpu: 1.05, bytes: 1.05 };
const TARGETS: Readonly<Record<string, Target>> = {
  treasure: { cpu: 0.7, bytes: 1 },
  world: NO_WORSE,
  crowd: NO_WORSE,
  scramble: NO_WORSE,
  rpgquest: NO_WORSE,
};
const SEED = 401;
/** Samples that let the compiler settle. */
const UNTIMED_SAMPLES = 2;
/** The kernel counts a thread's time in steps of some ms, so a short tape is played until it has taken this long. */
const SAMPLE_MS = 100;

type Call = (core: Core) => Output[] | undefined;

interface Tape {
  readonly warmUp: Call[];
  readonly measured: Call[];
  sentBytes: number;
}

interface Recording {
  readonly experiment: Experiment;
  readonly tapes: readonly Tape[];
}

function bytesOf(outputs: readonly Output[] = []): number {
  return outputs.reduce((sum, output) => sum + (output.kind === "send" ? output.bytes.length : 0), 0);
}

async function record(name: string, overrides: Record<string, unknown>): Promise<Recording> {
  const { scenario, ...files } = await loadScenario(name, overrides);
  const experiment = new Experiment(scenario, files);
  const tapes = experiment.stage.rooms.servers.map((host) => {
    const { core, nowMs: startMs } = host;
    const peers = [...host.pipes.keys()];
    const start: Call = (fresh) => {
      for (const peer of peers) fresh.connect(peer, startMs);
      return fresh.poll(startMs);
    };
    const tape: Tape = { warmUp: [start], measured: [], sentBytes: 0 };
    const note = (call: Call): Output[] => {
      const outputs = call(core) ?? [];
      if (experiment.measuring) {
        tape.measured.push(call);
        tape.sentBytes += bytesOf(outputs);
      } else if (tape.measured.length === 0) tape.warmUp.push(call);
      return outputs;
    };
    const taped: Omit<Core, "wakeAtMs"> = {
      connect: (peer, nowMs) => note((each) => void each.connect(peer, nowMs)),
      disconnect: (peer, nowMs) => note((each) => void each.disconnect(peer, nowMs)),
      receive(from, bytes, nowMs) {
        const kept = bytes.slice();
        note((each) => void each.receive(from, kept, nowMs));
      },
      poll: (nowMs) => note((each) => each.poll(nowMs)),
    };
    host.core = Object.assign(Object.create(core), taped);
    return tape;
  });
  experiment.runFor(Number.POSITIVE_INFINITY);
  return { experiment, tapes };
}

/** Returns the CPU time of all servers, in ms. */
function play({ experiment, tapes }: Recording): number {
  let cpuUs = 0;
  for (const [index, { warmUp, measured, sentBytes }] of tapes.entries()) {
    const core = new ServerCore(experiment.stage.game, index);
    for (const call of warmUp) call(core);
    let bytes = 0;
    const before = process.threadCpuUsage();
    for (const call of measured) bytes += bytesOf(call(core));
    const { user, system } = process.threadCpuUsage(before);
    cpuUs += user + system;
    if (bytes !== sentBytes)
      throw new Error(`A server sent ${bytes} bytes from its tape, and ${sentBytes} in the run.`);
  }
  return cpuUs / 1000;
}

/** In ms of CPU for each simulated second. */
function sample(recording: Recording): number {
  let cpuMs = 0;
  let plays = 0;
  for (; cpuMs < SAMPLE_MS; plays++) cpuMs += play(recording);
  return cpuMs / plays / recording.experiment.scenario.seconds;
}

function trafficOf({ experiment }: Recording): number {
  const { serverInBytesPerS, serverOutBytesPerS, meshBytesPerS } = experiment.metrics();
  return (serverInBytesPerS ?? 0) + (serverOutBytesPerS ?? 0) + (meshBytesPerS ?? 0);
}

async function compare(name: string, target: Target, options: BenchOptions): Promise<Row[]> {
  const { players, seconds, warmUp, repeats = 9 } = options;
  const given = Object.entries({ players, seconds, warmupSeconds: warmUp }).filter(([, value]) => value !== undefined);
  const overrides = { ...Object.fromEntries(given), seed: SEED, mode: "hybrid" };
  const leased = await record(name, overrides);
  const unleased = await record(name, { ...overrides, "authority.movement": "server" });
  const samples = Array.from({ length: UNTIMED_SAMPLES + repeats }, () => [sample(leased), sample(unleased)] as const);
  const cpuMs = (side: 0 | 1): number[] => samples.slice(UNTIMED_SAMPLES).map((pair) => pair[side]);
  const row = (kind: keyof Target, unit: string, withLeases: number[], without: number[]): Row => {
    const spread = { ours: spreadOf(withLeases), peer: spreadOf(without) };
    const [ours, peer] = [spread.ours.median, spread.peer.median];
    const ratio = ratioOf(ours, peer, "lower");
    return { name: `lease-${kind}-${name}`, unit, ours, peer, ratio, spread, maxShare: target[kind] };
  };
  return [row("cpu", "ms/s", cpuMs(0), cpuMs(1)), row("bytes", "bytes/s", [trafficOf(leased)], [trafficOf(unleased)])];
}

export const leases: readonly Benchmark[] = Object.entries(TARGETS).map(([name, target]) => ({
  name: `leases-${name}`,
  rows: [`lease-cpu-${name}`, `lease-bytes-${name}`],
  run(options) {
    options.progress(`leases: ${name}`);
    return compare(name, target, options);
  },
}));
