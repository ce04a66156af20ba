/** The model's answers: what a deployment holds, what a number of players needs, and what runs out first. */
import type { Model } from "./calibration.ts";
import { type Demands, type Deployment, demandsOf } from "./formulas.ts";
import { edgeOf } from "./search.ts";

export const MOST_PLAYERS = 100_000;
/** Of one kind. The search gives up there. */
export const MOST_PROCESSES = 1000;

export interface Limits {
  /** What one process may use. */
  readonly cores: number;
  /** Each way. */
  readonly linkBytesPerS: Readonly<Record<keyof Demands, number>>;
}

export const BYTES_PER_MEGABIT = 125_000;
/** A fifth of each core is left for bursts and for players who join. */
export const USUAL_LIMITS: Limits = {
  cores: 0.8,
  linkBytesPerS: { proxy: 1000 * BYTES_PER_MEGABIT, server: 1000 * BYTES_PER_MEGABIT, player: 10 * BYTES_PER_MEGABIT },
};

export interface Use {
  readonly part: keyof Demands;
  readonly resource: "CPU" | "link in" | "link out";
  /** Of its limit. */
  readonly share: number;
}

/** The fullest first. */
export function usesOf(demands: Demands, { cores, linkBytesPerS }: Limits): Use[] {
  return (["proxy", "server", "player"] as const)
    .flatMap((part): Use[] => [
      { part, resource: "CPU", share: demands[part].cores / cores },
      { part, resource: "link in", share: demands[part].inBytesPerS / linkBytesPerS[part] },
      { part, resource: "link out", share: demands[part].outBytesPerS / linkBytesPerS[part] },
    ])
    .sort((a, b) => b.share - a.share);
}

export interface Capacity {
  readonly players: number;
  /** What one more player would overfill. Null at `MOST_PLAYERS`, where the forecast stops. */
  readonly limitedBy: Omit<Use, "share"> | null;
}

function capacityFor(demandsAt: (players: number) => Demands, limits: Limits): Capacity {
  const fullest = (players: number): Use => usesOf(demandsAt(players), limits)[0] as Use;
  const players = edgeOf(0, MOST_PLAYERS, (tried) => fullest(tried).share <= 1);
  const { part, resource } = fullest(players + 1);
  return { players, limitedBy: players < MOST_PLAYERS ? { part, resource } : null };
}

export function capacityOf(model: Model, deployment: Deployment, limits: Limits): Capacity {
  return capacityFor((players) => demandsOf(model, deployment, players), limits);
}

/** The cores that one of each was seen to use with this many players. */
export interface Observation {
  readonly players: number;
  readonly proxyCores: number;
  readonly serverCores: number;
}

/** The model gives only the shape of the growth, and the observed CPU time gives its scale. */
export function scaledCapacityOf(model: Model, deployment: Deployment, seen: Observation, limits: Limits): Capacity {
  const [idle, expected] = [demandsOf(model, deployment, 0), demandsOf(model, deployment, seen.players)];
  const scaleOf = (part: "proxy" | "server", cores: number): number => {
    const scale = cores / expected[part].cores;
    // A process that idles cheaply has not shown that its players are cheap.
    return idle[part].cores > expected[part].cores / 2 ? Math.max(1, scale) : scale;
  };
  const scales = { proxy: scaleOf("proxy", seen.proxyCores), server: scaleOf("server", seen.serverCores) };
  return capacityFor((players) => {
    const { player, proxy, server } = demandsOf(model, deployment, players);
    return {
      player,
      proxy: { ...proxy, cores: proxy.cores * scales.proxy },
      server: { ...server, cores: server.cores * scales.server },
    };
  }, limits);
}

export type Need =
  | { readonly met: true; readonly proxies: number; readonly servers: number; readonly fullest: Use }
  | { readonly met: false; readonly fullest: Use };

/** Adds a process of the kind that is overfull until none is, or until there are too many. */
export function needOf(
  model: Model,
  plan: Pick<Deployment, "topology" | "space">,
  players: number,
  limits: Limits,
): Need {
  const counts = { proxy: 1, server: 1, player: 1 };
  const growing = { regional: ["proxy", "server"], replicated: ["proxy"], "client-server": [], "peer-to-peer": [] };
  for (;;) {
    const { proxy: proxies, server: servers } = counts;
    const fullest = usesOf(demandsOf(model, { ...plan, proxies, servers }, players), limits)[0] as Use;
    if (fullest.share <= 1) return { met: true, proxies, servers, fullest };
    const grows = growing[plan.topology].some((part) => part === fullest.part);
    if (!grows || ++counts[fullest.part] > MOST_PROCESSES) return { met: false, fullest };
  }
}
