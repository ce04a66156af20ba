import { CENSUS_MS, MAX_PROXIES, roomsOf } from "@nearfield/control";
import type { CensusView, ProcessHealth, ProxyHealth, ProxyView, RosterView } from "@nearfield/control/admin-view";
import type { ClusterView, ServerView } from "@nearfield/control/cluster-view";
import { MATCH } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import { nameOf } from "@nearfield/runtime";
import type { CensusLog } from "./census-log.ts";

const SILENT_MS = 3 * CENSUS_MS;
/** A process takes a new id when it starts again, so one that has gone can only be forgotten, by time or by number. */
const GONE = { shownMs: 10 * 60_000, most: 16 };

export interface HeldMatch {
  readonly game: Game;
  roster(): RosterView;
  refused(): CensusView["refused"];
  /** Nothing while the proxy is away. */
  logOf(proxy: number): CensusLog | undefined;
}

function secondsSince(atMs: number): number {
  return Math.floor((performance.now() - atMs) / 1000);
}

/** Every replica holds every region. */
function replicatedRegions(count: number, proxies: readonly ProxyHealth[]): CensusView["regions"] {
  const subscribers = proxies.filter(({ census }) => census).map(({ id }) => id);
  const regions = Array.from({ length: count }, (_, region) => ({ region, avatars: 0, subscribers }));
  for (const [region, avatars] of proxies.flatMap(({ census }) => census?.owned ?? [])) {
    if (regions[region]) regions[region].avatars += avatars;
  }
  return subscribers.length > 0 ? regions : [];
}

/** Puts together what the proxies and the servers report, and remembers those that have gone. */
export class Census {
  readonly #cluster: () => ClusterView;
  readonly #match: () => HeldMatch | undefined;
  readonly #timer = setInterval(() => this.#look(), CENSUS_MS).unref();
  /** By id, the one seen longest ago first. */
  readonly #processes = new Map<string, { readonly last: ServerView; readonly seenMs: number }>();
  readonly #proxiesHeardMs = new Map<number, number>();

  constructor(cluster: () => ClusterView, match: () => HeldMatch | undefined) {
    this.#cluster = cluster;
    this.#match = match;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  /** Nothing unless this process holds the match room. */
  view(): CensusView | undefined {
    const match = this.#match();
    if (!match) return undefined;
    const { map, owners, regions, settings } = match.game;
    const cluster = this.#look();
    // While a room changes hands two processes may name it, and the higher fence is the newer word.
    const held = cluster.servers.flatMap(({ id, rooms }) => rooms.map((room) => ({ ...room, process: id })));
    const byName = new Map(held.toSorted((a, b) => a.fence - b.fence).map((room) => [room.name, room]));
    const rooms = roomsOf(settings).flatMap((room) => (room === MATCH ? [] : [byName.get(nameOf(room))]));
    const roster = match.roster();
    const proxies = roster.proxies.map((proxy) => this.#proxyHealth(proxy, match.logOf(proxy.id), roster.players));
    return {
      topology: settings.topology,
      widthTiles: map.width,
      heightTiles: map.height,
      columns: regions.columns,
      owners,
      regions:
        settings.topology === "replicated"
          ? replicatedRegions(regions.count, proxies)
          : rooms.flatMap((room, id) => room?.regions.filter(({ region }) => owners[region] === id) ?? []),
      redis: cluster.redis,
      processes: this.#processHealth(cluster),
      refused: match.refused(),
      servers: rooms.map((room, id) => ({
        id,
        process: room?.process ?? null,
        busy: room?.busy ?? null,
        regions: owners.filter((owner) => owner === id).length,
        avatars: room?.regions.reduce((sum, { avatars }) => sum + avatars, 0) ?? 0,
        proxies: room?.proxies ?? 0,
        subscriptions: room?.regions.reduce((sum, { subscribers }) => sum + subscribers.length, 0) ?? 0,
      })),
      proxies,
    };
  }

  #look(): ClusterView {
    const cluster = this.#cluster();
    const nowMs = performance.now();
    for (const last of cluster.servers) {
      this.#processes.delete(last.id);
      this.#processes.set(last.id, { last, seenMs: nowMs });
    }
    for (const [id, { last, seenMs }] of this.#processes) {
      if (cluster.servers.includes(last)) continue;
      const tooMany = this.#processes.size > cluster.servers.length + GONE.most;
      if (last.leaving || tooMany || nowMs - seenMs > GONE.shownMs) this.#processes.delete(id);
    }
    for (let proxy = 0; proxy < MAX_PROXIES; proxy++) {
      const log = this.#match()?.logOf(proxy);
      if (log) this.#proxiesHeardMs.set(proxy, log.heardMs);
    }
    return cluster;
  }

  #processHealth({ servers }: ClusterView): ProcessHealth[] {
    return [...this.#processes.values()].map(({ last, seenMs }) => {
      const known = { id: last.id, url: last.url ?? null, silentSeconds: secondsSince(seenMs) };
      if (!servers.includes(last)) return { ...known, state: "gone", busy: null, rooms: [], work: [] };
      const rooms = last.rooms.map(({ name }) => name);
      return { ...known, state: "running", busy: last.busy, rooms, work: last.rooms.flatMap(({ work }) => work ?? []) };
    });
  }

  #proxyHealth(proxy: ProxyView, line: CensusLog | undefined, players: RosterView["players"]): ProxyHealth {
    const log = line && performance.now() - line.heardMs <= SILENT_MS ? line : undefined;
    const heardMs = this.#proxiesHeardMs.get(proxy.id);
    return {
      ...proxy,
      state: line && !log ? "silent" : proxy.state,
      silentSeconds: heardMs === undefined ? null : secondsSince(heardMs),
      strikes: players.reduce((sum, player) => sum + (player.proxy === proxy.id ? player.strikes.length : 0), 0),
      census: log?.newest ?? null,
      recentRecords: log?.recentRecords ?? { fast: 0, slow: 0 },
      recentCpuShare: log?.recentCpuShare ?? null,
    };
  }
}
