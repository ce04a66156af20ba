/** From measured worlds to a model. */
import { meanOf, sumOf, tableOf } from "./arithmetic.ts";
import type { Model } from "./calibration.ts";
import { activityAt, type Curve, type CurvePoint, curveThrough, fromIdle, meanPoint } from "./curve.ts";
import { pricesOf } from "./least-squares.ts";
import { type Counts, type Prices, type Task, TERM_NAMES, TERMS, US_PER_S } from "./terms.ts";

/** By the kernel's count, from the IP header up. */
export interface Wire {
  readonly inBytesPerS: number;
  readonly outBytesPerS: number;
}

export interface ProcessSample {
  readonly cores: number;
  readonly wire: Wire;
  readonly tasks: Readonly<Record<Task, { readonly perS: number; readonly bytesPerS: number; readonly cores: number }>>;
}

export interface ProxySample extends ProcessSample {
  readonly players: number;
  /** The mean over its players. */
  readonly inView: number;
  readonly held: number;
}

/** Some seconds of one world, all of whose rooms are in one process. */
export interface Sample {
  readonly regionServers: number;
  readonly clients: Wire;
  readonly server: ProcessSample;
  readonly proxies: readonly ProxySample[];
}

/** A task's time is sampled, or read from a clock that runs on while the process waits, so it counts for less. */
const TASK_DOUBT = 5;
const LEAST_TASK_SHARE = 0.02;

type Link = keyof Model["links"];

const playersIn = ({ proxies }: Sample): number => sumOf(proxies, ({ players }) => players);
const sightingsIn = ({ proxies }: Sample): number => sumOf(proxies, ({ players, inView }) => players * inView);

/** The kernel counts by machine. What the proxies send besides, they send to each other. */
function wireBytesOf({ clients, server, proxies }: Sample): Record<Link, number> {
  const [toClient, toServer] = [clients.inBytesPerS, server.wire.inBytesPerS];
  const toProxy = sumOf(proxies, ({ wire }) => wire.outBytesPerS) - toClient - toServer;
  return { toClient, toServer, toProxy, fromClient: clients.outBytesPerS, fromServer: server.wire.outBytesPerS };
}

/** A point for each proxy, with the headers shared out by message. */
function pointsOf(sample: Sample, link: Link, fromClient?: Curve): CurvePoint[] {
  const { proxies } = sample;
  const total = (key: "perS" | "bytesPerS"): number => sumOf(proxies, ({ tasks }) => tasks[link][key]);
  const headerBytes = Math.max(0, wireBytesOf(sample)[link] - total("bytesPerS")) / total("perS");
  return proxies.map((proxy) => {
    const others = proxies.filter((other) => other !== proxy);
    const rooms = Math.max(1, sample.regionServers);
    const client = { links: proxy.players, load: proxy.inView };
    const active = proxy.players * (fromClient ? activityAt(fromClient, proxy.inView) : 1);
    const toServer = { links: rooms, load: active / rooms };
    const fromServer = { links: rooms, load: proxy.players / rooms };
    const heardShare = meanOf(others, (other) => (other.held - other.players) / (playersIn(sample) - other.players));
    const toProxy = { links: others.length, load: active * heardShare };
    const { links, load } = { toClient: client, fromClient: client, toProxy, toServer, fromServer }[link];
    const { perS, bytesPerS } = proxy.tasks[link];
    return { load, messages: perS / links, payloadBytes: bytesPerS / links, headerBytes: (headerBytes * perS) / links };
  });
}

interface Observed extends ProcessSample {
  readonly counts: Counts;
}

function observed(sample: ProcessSample, holdings: Omit<Counts, Task>): Observed {
  const tasks = Object.keys(sample.tasks) as Task[];
  return { ...sample, counts: { ...tableOf(tasks, (task) => sample.tasks[task].perS), ...holdings } };
}

/** What rooms of one process say to each other touches no socket, and is left to the terms per avatar. */
function serverOf(sample: Sample): Observed {
  const avatars = playersIn(sample);
  const server = observed(sample.server, { clients: 0, avatars, remote: avatars, sightings: sightingsIn(sample) });
  return { ...server, counts: { ...server.counts, fromServer: 0, toServer: 0 } };
}

/** Each metered task must be explained by its own terms, and the whole CPU time by all of them. */
function pricesIn(processes: readonly Observed[]): Prices {
  const groups = [...new Set(TERM_NAMES.map((name) => TERMS[name].tasks))].filter((tasks) => tasks.length > 0);
  const observations = processes.flatMap(({ cores, tasks: metered, counts }) => [
    { counts: TERM_NAMES.map((name) => TERMS[name].count(counts)), total: cores, scale: cores },
    ...groups.map((tasks: readonly Task[]) => {
      const total = sumOf(tasks, (task) => metered[task].cores);
      return {
        counts: TERM_NAMES.map((name) => (TERMS[name].tasks === tasks ? TERMS[name].count(counts) : 0)),
        total,
        scale: TASK_DOUBT * (total + LEAST_TASK_SHARE * cores),
      };
    }),
  ]);
  const prices = pricesOf(observations);
  return tableOf(TERM_NAMES, (name) => US_PER_S * (prices[TERM_NAMES.indexOf(name)] ?? 0));
}

/** Each sample needs two proxies or more, and together they must span a range of loads. */
export function fit(topology: Model["topology"], samples: readonly Sample[]): Pick<Model, "prices" | "links"> {
  const proxies = samples.flatMap((sample) =>
    sample.proxies.map((proxy) => {
      const { players: clients, held: avatars, inView } = proxy;
      return observed(proxy, { clients, avatars, remote: avatars - clients, sightings: clients * inView });
    }),
  );
  const links = ["toClient", "fromClient", "toProxy", "toServer", "fromServer"] as const;
  const fromClient = curveThrough(samples.flatMap((sample) => pointsOf(sample, "fromClient")));
  const curves = tableOf(links, (link) =>
    curveThrough(
      // The quiet end of a lopsided link between proxies also acknowledges the busy one, so only their mean is typical.
      samples
        .map((sample) => pointsOf(sample, link, fromClient))
        .flatMap((points) => (link === "toProxy" ? meanPoint(points) : points)),
    ),
  );
  return {
    prices: { proxy: pricesIn(proxies), server: pricesIn(samples.map(serverOf)) },
    // Replicas speak every tick, however few their players.
    links: topology === "regional" ? { ...curves, toProxy: fromIdle(curves.toProxy) } : curves,
  };
}
