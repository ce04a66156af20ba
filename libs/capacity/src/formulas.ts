/** What each process and link must carry (Rokkatan §5.1), by topology. */
import { settingsSchema } from "@nearfield/rules";
import type { Model } from "./calibration.ts";
import { activityAt, type Flow, flowAt } from "./curve.ts";
import { heldShare, sideFor, viewShare } from "./geometry.ts";
import { type Counts, coresOf, type Prices, type Task } from "./terms.ts";

/** Nearfield runs neither, so their figures rest on the prices of a topology that it does run. */
export const RIVALS = ["client-server", "peer-to-peer"] as const;
export type Topology = Model["topology"] | (typeof RIVALS)[number];

/** A map of one size, or one that grows so that each player sees this many others. */
export type Space = { readonly sideTiles: number } | { readonly inView: number };

export interface Deployment {
  readonly topology: Topology;
  readonly space: Space;
  readonly proxies: number;
  /** Processes. */
  readonly servers: number;
}

export interface Demand {
  readonly cores: number;
  readonly inBytesPerS: number;
  readonly outBytesPerS: number;
}

/** On one of each. A player's own CPU counts only where it does a server's work. */
export interface Demands {
  readonly player: Demand;
  readonly proxy: Demand;
  readonly server: Demand;
}

type Holdings = Omit<Counts, Task>;
type Flows = Partial<Record<Exclude<Task, "poll">, Flow>>;

const USUAL_ROOMS = settingsSchema.parse({}).servers;
const NOTHING: Demand = { cores: 0, inBytesPerS: 0, outBytesPerS: 0 };

function times({ messages, payloadBytes, headerBytes }: Flow, links: number): Flow {
  return { messages: messages * links, payloadBytes: payloadBytes * links, headerBytes: headerBytes * links };
}

function bytesOf(...flows: (Flow | undefined)[]): number {
  return flows.reduce((sum, flow) => sum + (flow ? flow.payloadBytes + flow.headerBytes : 0), 0);
}

function countsOf(holdings: Holdings, flows: Flows): Counts {
  const { fromClient, fromProxy, fromServer, toClient, toProxy, toServer } = flows;
  return {
    ...holdings,
    fromClient: fromClient?.messages ?? 0,
    fromProxy: fromProxy?.messages ?? 0,
    fromServer: fromServer?.messages ?? 0,
    toClient: toClient?.messages ?? 0,
    toProxy: toProxy?.messages ?? 0,
    toServer: toServer?.messages ?? 0,
  };
}

function demandOf(prices: Prices, holdings: Holdings, flows: Flows): Demand {
  return {
    cores: coresOf(prices, countsOf(holdings, flows)),
    inBytesPerS: bytesOf(flows.fromClient, flows.fromProxy, flows.fromServer),
    outBytesPerS: bytesOf(flows.toClient, flows.toProxy, flows.toServer),
  };
}

/** `model` must be of the deployment's topology, unless that is a rival. */
export function demandsOf({ prices, links, ...model }: Model, deployment: Deployment, players: number): Demands {
  const { topology, space, proxies } = deployment;
  const others = Math.max(0, players - 1);
  const sideTiles = "sideTiles" in space ? space.sideTiles : sideFor(space.inView / Math.max(1, others));
  const inView = "inView" in space ? Math.min(others, space.inView) : others * viewShare(sideTiles);
  const [down, up] = [flowAt(links.toClient, inView), flowAt(links.fromClient, inView)];
  const activity = activityAt(links.fromClient, inView);
  const player = { cores: 0, inBytesPerS: bytesOf(down), outBytesPerS: bytesOf(up) };
  const owned = (avatars: number): Holdings => ({ clients: 0, avatars, remote: avatars, sightings: avatars * inView });
  const serving = (clients: number, remote: number, flows: Flows): Demand =>
    demandOf(
      prices.proxy,
      { clients, avatars: clients + remote, remote, sightings: clients * inView },
      { toClient: times(down, clients), fromClient: times(up, clients), ...flows },
    );
  /** One process takes over what the region servers do for these avatars. A replica's prices have that already. */
  const simulating = (demand: Demand, avatars: number): Demand => {
    const cores = coresOf(prices.server, countsOf(owned(avatars), {}), ["entityUpdate", "sighting"]);
    return model.topology === "regional" ? { ...demand, cores: demand.cores + cores } : demand;
  };

  if (topology === "client-server")
    return { player, proxy: NOTHING, server: simulating(serving(players, 0, {}), players) };
  if (topology === "peer-to-peer") {
    const mesh = times(flowAt(links.toProxy, activity), others);
    const peer = serving(1, others, {
      toProxy: mesh,
      fromProxy: mesh,
      toClient: times(down, 0),
      fromClient: times(up, 0),
    });
    return { player: simulating(peer, players), proxy: NOTHING, server: NOTHING };
  }

  const clients = players / proxies;
  const share = topology === "regional" ? heldShare(sideTiles, clients) : 1;
  // Where the proxies are the servers, there is only the match room.
  const servers = topology === "regional" ? deployment.servers : 1;
  const rooms = topology === "regional" ? Math.max(USUAL_ROOMS, servers) : 1;
  const mesh = times(flowAt(links.toProxy, clients * share * activity), proxies - 1);
  const [told, heard] = [
    flowAt(links.toServer, (clients * activity) / rooms),
    flowAt(links.fromServer, clients / rooms),
  ];
  const serverLinks = (proxies * rooms) / servers;
  return {
    player,
    proxy: serving(clients, (players - clients) * share, {
      toProxy: mesh,
      fromProxy: mesh,
      toServer: times(told, rooms),
      fromServer: times(heard, rooms),
    }),
    server: demandOf(prices.server, owned(players / servers), {
      fromProxy: times(told, serverLinks),
      toProxy: times(heard, serverLinks),
    }),
  };
}
