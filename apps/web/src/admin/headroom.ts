/** The capacity model, scaled to what the world's processes are using now. */
import {
  type Capacity,
  type Model,
  meanOf,
  REFERENCE,
  scaledCapacityOf,
  sideFor,
  sumOf,
  USUAL_LIMITS,
} from "@nearfield/capacity";
import type { CensusView } from "@nearfield/control/admin-view";

/** With fewer, the processes' time says more of their idling than of their players. */
export const LEAST_PLAYERS = 10;

export interface Headroom {
  readonly players: number;
  readonly inView: number;
  /** If newcomers gather as the players do now, and are shared evenly among the proxies. */
  readonly capacity: Capacity;
  /** What the proxies' own settings admit. */
  readonly cap: number;
}

export function headroomOf(census: CensusView, models: readonly Model[] = REFERENCE.models): Headroom | undefined {
  const { topology, widthTiles, heightTiles } = census;
  const model = models.find((each) => each.topology === topology);
  const proxies = census.proxies.flatMap(({ state, players, census: said, recentCpuShare: cores }) =>
    state === "listed" && said && cores !== null ? { ...said, players, cores } : [],
  );
  const servers = census.processes.flatMap(({ busy }) => busy ?? []);
  const players = sumOf(proxies, (proxy) => proxy.players);
  if (!model || players < LEAST_PLAYERS || servers.length === 0) return undefined;

  const inView = Math.min(players - 1, sumOf(proxies, ({ sightings }) => sightings) / players);
  const sideTiles = Math.min(Math.sqrt(widthTiles * heightTiles), sideFor(inView / (players - 1)));
  const deployment = { topology, space: { sideTiles }, proxies: proxies.length, servers: servers.length };
  const seen = { players, proxyCores: meanOf(proxies, ({ cores }) => cores), serverCores: Math.max(...servers) };
  const cap = sumOf(proxies, ({ maxPlayers }) => maxPlayers);
  return { players, inView, cap, capacity: scaledCapacityOf(model, deployment, seen, USUAL_LIMITS) };
}
