import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { openSocket, type WorldRoute } from "@nearfield/client";
import type { ClientCore } from "@nearfield/client-core";
import { checkRules, fetchTickets, type ProxyEndpoint } from "@nearfield/control";
import type { Figures } from "@nearfield/control/admin-view";
import { LIVE_METRICS } from "@nearfield/crowd/live-metrics";
import { Population, type PopulationOptions } from "@nearfield/crowd/population";
import { Mean } from "@nearfield/lab";
import { DEFAULT_LIMITS } from "@nearfield/proxy/settings";
import { type Connection, createLog, reasonOf, watchLoad } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";
import { openChannel } from "./data-channel.ts";
import type { Transport } from "./wire.ts";

const PROGRESS_SECONDS = 5;
const GOODBYE_MS = 200;

export interface BotRunOptions {
  readonly count: number;
  readonly seconds: number;
  readonly transport: Transport;
  readonly route: WorldRoute;
  /** The local address for UDP. */
  readonly host: string;
  readonly code: string | undefined;
}

interface Range {
  readonly mean: number | null;
  readonly max: number | null;
}

export interface BotReport {
  /** Every bot was in play at the end. */
  readonly ok: boolean;
  readonly endedBy: "time" | "signal" | "new run";
  readonly seconds: number;
  readonly bots: number;
  readonly playing: number;
  /** Those in play at the end, by proxy. */
  readonly proxies: readonly { readonly id: number; readonly name: string; readonly bots: number }[];
  /** From a bot's start to its first view, tickets included. */
  readonly joinMs: Range;
  readonly roundTripMs: Range;
  readonly rejoins: number;
  /** How often, by cause. */
  readonly failures: Readonly<Record<string, number>>;
  /** Payload, without the transport's headers. */
  readonly bytesPerBotSecond: { readonly down: number; readonly up: number } | null;
  readonly metrics: Figures;
  /** Of this process. When it is busy, the delays above are partly its own. */
  readonly cpuShare: number | null;
  readonly stallMs: Range;
}

/** The wire time between the bots is not known here, so the metrics that rest on it are left out. */
const METRICS = LIVE_METRICS.filter(({ name, source }) => source === "bots" && !name.includes("Limit"));

function rangeOf({ value, max }: Mean): Range {
  return { mean: value, max };
}

/** One request for tickets finds a wrong code or a ban, before a crowd asks in vain. */
async function approach(options: PopulationOptions): Promise<Population> {
  const { worldUrl, code } = options;
  try {
    const population = await Population.open(options);
    await checkRules(worldUrl, population.crowd.game);
    const { proxies } = await fetchTickets(worldUrl, { secret: randomUUID(), code });
    if (proxies.length === 0) throw new Error("it lists no proxy");
    return population;
  } catch (error) {
    throw new InputError(`Cannot play at ${worldUrl}: ${reasonOf(error as Error)}`);
  }
}

/** Bots play in a running world until the time is up or the signal comes, and then leave it. */
export async function runBots(
  worldUrl: string,
  { count, seconds, transport, route, host, code }: BotRunOptions,
  interrupt: AbortSignal,
  progress: (text: string) => void,
): Promise<BotReport> {
  const [joinMs, roundTripMs, cpuShare, stallMs] = [new Mean(), new Mean(), new Mean(), new Mean()];
  const joined = new WeakSet<ClientCore>();
  const failures: Record<string, number> = {};
  const bytes = { down: 0, up: 0 };
  let rejoins = 0;

  const open = async (endpoint: ProxyEndpoint): Promise<Connection> => {
    const inner = await (transport === "webrtc" ? openChannel(endpoint, host) : openSocket(endpoint));
    const outer: Connection = {
      send(datagram) {
        bytes.up += datagram.length;
        inner.send(datagram);
      },
      close: (reason) => inner.close(reason),
    };
    inner.onMessage = (datagram) => {
      bytes.down += datagram.length;
      outer.onMessage?.(datagram);
    };
    inner.onClose = (reason) => outer.onClose?.(reason);
    return outer;
  };
  const population = await approach({
    ...{ worldUrl, route, code, open, log: createLog("bots", "error") },
    players: count,
    besidePeople: true,
    // Handshakes that share one thread all finish late, and all time out together if there are many.
    waitingLimit: transport === "webrtc" ? DEFAULT_LIMITS.handshakesPerAddress : undefined,
    onFailure(cause) {
      failures[cause] = (failures[cause] ?? 0) + 1;
    },
    onJoined(client, sinceStartMs) {
      if (joined.has(client)) rejoins++;
      else joinMs.add(sinceStartMs);
      joined.add(client);
    },
  });
  const { crowd, watch } = population;
  watch.follow({ tallies: [0], directMs: [] });

  const startMs = performance.now();
  const stopWatching = watchLoad(1000, (load) => {
    cpuShare.add(load.cpuShare);
    stallMs.add(load.stallMs);
    for (const { client } of population.playing) roundTripMs.add(client.pingMs);
    if (cpuShare.count % PROGRESS_SECONDS === 0) progress(`${population.playing.length} of ${count} bots are playing.`);
  });
  const timeUp = AbortSignal.timeout(seconds * 1000);
  await population.run(AbortSignal.any([timeUp, interrupt]));
  stopWatching();
  const byProxy = Map.groupBy(population.playing, ({ session }) => session.proxy ?? -1);
  const playing = population.playing.length;
  const figures = watch.figures()[0]?.[1] ?? {};
  const { botSeconds } = figures;
  const report: BotReport = {
    ok: playing === count,
    endedBy: timeUp.aborted ? "time" : interrupt.aborted ? "signal" : "new run",
    seconds: Math.round(performance.now() - startMs) / 1000,
    ...{ bots: count, playing, rejoins, failures },
    proxies: [...byProxy]
      .map(([id, { length }]) => ({
        id,
        name: crowd.listing.proxies.find((proxy) => proxy.id === id)?.name ?? `${id}`,
        bots: length,
      }))
      .sort((a, b) => a.id - b.id),
    joinMs: rangeOf(joinMs),
    roundTripMs: rangeOf(roundTripMs),
    bytesPerBotSecond: botSeconds ? { down: bytes.down / botSeconds, up: bytes.up / botSeconds } : null,
    metrics: Object.fromEntries(METRICS.map(({ name }) => [name, botSeconds ? (figures[name] ?? null) : null])),
    cpuShare: cpuShare.value,
    stallMs: rangeOf(stallMs),
  };
  crowd.leave();
  await sleep(GOODBYE_MS);
  return report;
}
