/** Every label comes from a fixed list, so no player appears in one and the number of series never grows. */
import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { connectionsOf } from "./census.ts";
import type { RunningProxy } from "./proxy.ts";

type Reading = number | Readonly<Record<string, number>>;

export function metricsOf(proxy: RunningProxy, maxPlayers: number): Registry {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });

  /** As in Prometheus, a name that ends in `_total` is a counter. */
  const add = (name: string, help: string, read: () => Reading, label?: string): void => {
    const configuration = {
      name: `nearfield_proxy_${name}`,
      help,
      labelNames: label ? [label] : [],
      registers: [registry],
      collect(this: Counter | Gauge): void {
        const reading = read();
        this.reset();
        if (typeof reading === "number") this.inc(reading);
        else for (const [value, count] of Object.entries(reading)) this.labels(value).inc(count);
      },
    };
    if (name.endsWith("_total")) new Counter(configuration);
    else new Gauge(configuration);
  };
  const connections = (): Reading => connectionsOf(proxy.membership?.admission);
  const links = (): Reading =>
    Object.fromEntries(
      (["match", "server", "proxy"] as const).map((to) => [to, proxy.membership?.pump.count(to) ?? 0]),
    );
  const census = () => proxy.membership?.core.census;
  const records = (): Reading => ({ fast: census()?.fastRecords ?? 0, slow: census()?.slowRecords ?? 0 });
  const roundTrips = (): Reading => ({
    client: (census()?.clientRoundTripMs ?? 0) / 1000,
    match: (census()?.matchRoundTripMs ?? 0) / 1000,
  });
  const limit = () => proxy.membership?.queue.limit;
  const { tally } = proxy;

  add("ready", "1 while it takes players", () => Number(proxy.phase === "ready"));
  add("overloaded", "1 while it is out of CPU and refuses newcomers", () => Number(limit()?.overloaded ?? false));
  add("busy_ratio", "The share of the last seconds spent at work or waiting for a core", () => limit()?.busy ?? 0);
  add("join_queue", "Callers who wait for a vacancy", () => proxy.membership?.queue.length ?? 0);
  add("max_players", "The player cap", () => maxPlayers);
  add("connections", "Open connections of players and spectators", connections, "transport");
  add("handshakes", "WebRTC handshakes under way", () => proxy.membership?.admission.handshakes ?? 0);
  add("links", "Connections to the match room, servers and other proxies", links, "to");
  add("regions", "Regions subscribed to", () => proxy.membership?.core.regions.size ?? 0);
  add("avatars", "Avatars held, other proxies' included", () => proxy.membership?.core.avatars.size ?? 0);
  add("round_trip_seconds", "Round trips to its players and to the match room", roundTrips, "to");
  add("records_total", "Its players' records, by the path that they took", records, "path");
  add("admissions_total", "Connections accepted", () => tally.admissions, "transport");
  add("refusals_total", "Offers and WebSockets turned away", () => tally.refusals, "reason");
  add("failed_handshakes_total", "Answered offers whose channel never opened", () => tally.failedHandshakes);
  add("datagrams_total", "Datagrams from and to players", () => tally.datagrams, "direction");
  add("payload_bytes_total", "Their bytes, without transport headers", () => tally.bytes, "direction");
  add("world_joins_total", "Times that it has joined the match room", () => tally.matchRoomJoins);
  const { multicast } = proxy;
  if (multicast) {
    const reached = (): Reading => census()?.peers.filter((peer) => peer.multicast).length ?? 0;
    add("multicast_peers", "Other replicas that its multicast reaches; the rest get unicast", reached);
    add("multicast_datagrams_total", "Good datagrams from and to the group", () => multicast.datagrams, "direction");
    add("multicast_bytes_total", "Their bytes, without IP and UDP headers", () => multicast.bytes, "direction");
    add("multicast_drops_total", "Datagrams of the group that were dropped", () => multicast.drops, "reason");
  }
  return registry;
}
