import { CENSUS_MS, type CensusNotice, MAX_CENSUS_REGIONS, type ProxyCensus } from "@nearfield/control";
import { Replica } from "@nearfield/replica";
import { watchLoad } from "@nearfield/runtime";
import type { Membership } from "./membership.ts";
import type { PlayerAdmission } from "./player-admission.ts";

export function connectionsOf(admission: PlayerAdmission | undefined): ProxyCensus["connections"] {
  const counts = { webrtc: 0, websocket: 0, relayed: 0 };
  for (const { transport } of admission?.connected.values() ?? []) counts[transport]++;
  return counts;
}

function ownedBy({ core, game }: Membership): ProxyCensus["owned"] {
  if (!(core instanceof Replica)) return undefined;
  const byRegion = Map.groupBy(core.server.avatars, ({ x, y }) => game.regions.at(x, y));
  return [...byRegion].slice(0, MAX_CENSUS_REGIONS).map(([region, { length }]) => [region, length]);
}

/** Tells the world how the proxy is doing, until the membership ends. */
export function reportCensus(membership: Membership, maxPlayers: number, tell: (notice: CensusNotice) => void): void {
  const stop = watchLoad(CENSUS_MS, (load) => {
    const { core, admission, pump, queue } = membership;
    let sightings = 0;
    for (const { viewers, session } of core.avatars.values())
      sightings += viewers.size - Number(session !== undefined && viewers.has(session));
    const held = {
      regions: core.regions.size,
      avatars: core.avatars.size,
      owned: ownedBy(membership),
      sightings,
      overloaded: queue.limit.overloaded,
      work: pump.work.reading,
    };
    tell({
      kind: "census",
      census: { ...core.census, ...held, load, maxPlayers, connections: connectionsOf(admission) },
    });
  });
  void membership.ended.then(stop);
}
