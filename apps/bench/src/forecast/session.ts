/** A real world of walking bots, whose processes say where their time goes while the kernel counts their packets. */
import { setTimeout as sleep } from "node:timers/promises";
import type { ProcessSample, Sample } from "@nearfield/capacity";
import type { Settings } from "@nearfield/rules";
import { TASKS, type Task, type Work } from "@nearfield/runtime";
import { USUAL_TURN_MS } from "../load/load-context.ts";
import type { Ground } from "../maps.ts";
import type { Host } from "../rig/network.ts";
import { type Rig, withRig } from "../rig/rig.ts";
import { starvation } from "../rig/starvation.ts";
import { Usage } from "../rig/usage.ts";
import type { World } from "../rig/world.ts";
import { openTestbed, type Testbed } from "../testbed.ts";
import { JOINING_AT_ONCE } from "../trial.ts";
import type { Reader } from "./reader-process.ts";

/** Bots turn this often in all at first, so that the processes compile in seconds what would take them a minute. */
const HEATING_TURNS_PER_S = 600;
const HEATING_MS = 2000;
/** For the last to join to be told the time, and for the census to catch up. */
const SETTLING_MS = 3000;
export const WARM_UP_MS = HEATING_MS + SETTLING_MS;

export interface SessionPlan {
  readonly topology: Settings["topology"];
  readonly ground: Ground;
  /** Players are dealt to the proxies in these proportions. */
  readonly weights: readonly number[];
  /** The players in each measured window. More join between two. */
  readonly stages: readonly number[];
  readonly seconds: number;
  readonly nodeFlags?: readonly string[];
}

export interface Measured extends Sample {
  readonly doubts: readonly string[];
}

/** `from` and `to` hold a reading for each core of one process. */
function ratesOf(from: readonly Work[], to: readonly Work[]): Pick<ProcessSample, "cores" | "tasks"> {
  const total = (readings: readonly Work[], read: (work: Work) => number): number =>
    readings.reduce((sum, work) => sum + read(work), 0);
  const rise = (read: (work: Work) => number): number => total(to, read) - total(from, read);
  const spanMs = rise(({ ageMs }) => ageMs) / to.length;
  const ratesOfTask = (task: Task) => ({
    perS: (1000 * rise(({ tasks }) => tasks[task].calls)) / spanMs,
    bytesPerS: (1000 * rise(({ tasks }) => tasks[task].bytes)) / spanMs,
    cores: rise(({ tasks }) => tasks[task].ms) / spanMs,
  });
  return {
    cores: rise(({ cpuMs }) => cpuMs) / to.length / spanMs,
    tasks: Object.fromEntries(TASKS.map((task) => [task, ratesOfTask(task)])) as ProcessSample["tasks"],
  };
}

/** Players fetch tickets from the server. On a cable of their own, those bytes are not taken for a proxy's. */
function layTicketCable({ players, server }: Testbed["hosts"]): void {
  const plug = { name: "tickets" };
  players.namespace.join(server.namespace, plug, plug);
  const route = (from: Host, to: Host): string =>
    from.namespace.run("ip", ["route", "add", to.address, "dev", plug.name, "src", from.address]);
  route(players, server);
  route(server, players);
}

/** Returns the function that measures the world as it then is. */
async function observe(rig: Rig, { hosts, load, certificate }: Testbed, world: World) {
  const [reader, { token }] = await Promise.all([
    rig.worker<Reader>(hosts.server, new URL("reader-process.ts", import.meta.url), certificate.trust),
    rig.command<{ token: string }>(hosts.server, ["token", "admin", "--state", world.state]).json,
  ]);
  const read = async () => {
    const census = await reader.call.census(world.url, token);
    const proxies = world.proxies.map(({ id }) => {
      const { players = 0, census: said } = census.proxies.find((proxy) => proxy.id === id) ?? {};
      if (!said) throw new Error("A proxy stopped reporting. The machine may be overloaded.");
      return { ...said, players };
    });
    const counts = [hosts.players, hosts.server, ...hosts.proxies].map(
      (host) => [host, { ...host.traffic(), atMs: performance.now() }] as const,
    );
    const serverWork = census.processes.flatMap(({ work }) => work);
    return { proxies, serverWork, regionServers: census.servers.length, traffic: new Map(counts), usage: new Usage() };
  };

  return async (seconds: number): Promise<Measured> => {
    await load.call.begin();
    const from = await read();
    await sleep(seconds * 1000);
    const to = await read();
    const { dropouts } = await load.call.end();
    const wireOf = (host: Host): ProcessSample["wire"] => {
      const [first, last] = [from.traffic.get(host), to.traffic.get(host)];
      const perS = (key: "bytes" | "bytesIn"): number =>
        first && last ? (1000 * (last[key] - first[key])) / (last.atMs - first.atMs) : 0;
      return { inBytesPerS: perS("bytesIn"), outBytesPerS: perS("bytes") - perS("bytesIn") };
    };
    return {
      regionServers: to.regionServers,
      clients: wireOf(hosts.players),
      server: { ...ratesOf(from.serverWork, to.serverWork), wire: wireOf(hosts.server) },
      proxies: to.proxies.map((last, index) => {
        const first = from.proxies[index] ?? last;
        return {
          ...ratesOf([first.work], [last.work]),
          wire: wireOf(hosts.proxies[index] as Host),
          players: last.players,
          inView: (first.sightings + last.sightings) / 2 / last.players,
          held: (first.avatars + last.avatars) / 2,
        };
      }),
      doubts: [...starvation(from.usage, to.usage), ...(dropouts > 0 ? ["players lost their connections"] : [])],
    };
  };
}

export function runSession({
  topology,
  ground,
  weights,
  stages,
  seconds,
  nodeFlags = [],
}: SessionPlan): Promise<Measured[]> {
  return withRig(async (rig) => {
    rig.nodeFlags = nodeFlags;
    const settings = { ...ground.spec.settings, topology, maxPlayers: 2 * Math.max(...stages) };
    const spec = { ...ground.spec, settings };
    const testbed = await openTestbed(
      rig,
      "ours",
      { name: "forecast", spec, sites: weights.length },
      { progress() {} },
    );
    const { load, target } = testbed;
    if (target.side !== "ours") throw new Error("a forecast has no peer");
    layTicketCable(testbed.hosts);
    const { world } = target;
    const dealt = { ...world, proxies: world.proxies.flatMap((proxy, at) => Array(weights[at]).fill(proxy)) };
    const join = (players: number): Promise<unknown> =>
      load.call.join({ spec, target: { ...target, world: dealt }, players, atOnce: JOINING_AT_ONCE, observers: 1 });

    const [first = 0] = stages;
    const [measure] = await Promise.all([observe(rig, testbed, world), join(first)]);
    await load.call.setPace((1000 * first) / HEATING_TURNS_PER_S);
    await sleep(HEATING_MS);
    await load.call.setPace(USUAL_TURN_MS);
    const samples: Measured[] = [];
    for (const [index, players] of stages.entries()) {
      await join(players - (stages[index - 1] ?? first));
      await sleep(SETTLING_MS);
      samples.push(await measure(seconds));
    }
    return samples;
  });
}
