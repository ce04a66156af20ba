/** The census as Prometheus series. A label is a server's number or a proxy's name, which the owner chose. */
import type { CensusView, ProxyHealth, ServerHealth } from "@nearfield/control/admin-view";
import { Counter, Gauge, type Registry } from "prom-client";

/** With no reading there is no series, so that a dead process does not seem to be at its last value. */
type Series<Subject> = Record<string, readonly [help: string, read: (subject: Subject) => number | null | undefined]>;

const seconds = (ms: number | undefined): number | undefined => (ms === undefined ? undefined : ms / 1000);

const OF_PROXY: Series<ProxyHealth> = {
  up: ["1 while it is connected and reports.", ({ state }) => Number(state === "listed" || state === "draining")],
  players: ["Its players.", ({ players }) => players],
  strikes: ["Strikes held by its players.", ({ strikes }) => strikes],
  blamed: ["1 while a server's evidence against it keeps it from deciding.", ({ blame }) => Number(Boolean(blame))],
  regions: ["Regions that it holds.", ({ census }) => census?.regions],
  cpu_ratio: ["Its share of one core.", ({ census }) => census?.load.cpuShare],
  overloaded: [
    "1 while it is out of CPU and refuses newcomers.",
    ({ census }) => (census ? Number(census.overloaded) : undefined),
  ],
  stall_seconds: ["Its longest stall in the last second.", ({ census }) => seconds(census?.load.stallMs)],
  client_round_trip_seconds: ["To its players.", ({ census }) => seconds(census?.clientRoundTripMs)],
  match_round_trip_seconds: ["To the match room.", ({ census }) => seconds(census?.matchRoundTripMs)],
  peers_down: [
    "Links to other proxies that are down.",
    ({ census }) => census?.peers.filter(({ live }) => !live).length,
  ],
  multicast_peers: [
    "Other replicas that its multicast reaches.",
    ({ census }) => census?.owned && census.peers.filter(({ multicast }) => multicast).length,
  ],
  fast_records_total: ["Its players' records that took the fast path.", ({ census }) => census?.fastRecords],
  slow_records_total: ["Its players' records that went through a server.", ({ census }) => census?.slowRecords],
};

const OF_SERVER: Series<ServerHealth> = {
  up: ["1 while a process holds it.", ({ process }) => Number(process !== null)],
  regions: ["Regions that it owns.", ({ regions }) => regions],
  avatars: ["Avatars that it owns.", ({ avatars }) => avatars],
  subscriptions: ["Pairs of one of its regions and a proxy that holds it.", ({ subscriptions }) => subscriptions],
  busy_ratio: ["The share of the time spent in its core.", ({ busy }) => busy],
};

function family<Subject>(
  registry: Registry,
  label: string,
  labelOf: (subject: Subject) => string,
  all: Series<Subject>,
) {
  const metrics = Object.entries(all).map(([name, [help, read]]) => {
    const options = { name: `nearfield_world_${label}_${name}`, help, labelNames: [label], registers: [registry] };
    return { read, metric: name.endsWith("_total") ? new Counter(options) : new Gauge(options) };
  });
  return (subjects: readonly Subject[]): void => {
    for (const { read, metric } of metrics) {
      metric.reset();
      for (const subject of subjects) {
        const value = read(subject) ?? undefined;
        if (value !== undefined) metric.labels(labelOf(subject)).inc(value);
      }
    }
  };
}

/** Returns the function that brings the series up to date. Without a census there are none. */
export function censusMetrics(registry: Registry): (view: CensusView | undefined) => void {
  const showProxies = family(registry, "proxy", ({ name }: ProxyHealth) => name, OF_PROXY);
  const showServers = family(registry, "server", ({ id }: ServerHealth) => `${id}`, OF_SERVER);
  return (view) => {
    showProxies(view?.proxies ?? []);
    showServers(view?.servers ?? []);
  };
}
