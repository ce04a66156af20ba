import type { Conditions } from "@nearfield/netsim";
import { type Address, indexOf, roleOf } from "@nearfield/protocol";
import type { LINK_KINDS, ScenarioNetwork } from "./scenario.ts";

/** Between the servers and the match room, which share a building. */
const BUILDING: Conditions = { delayMs: 0.25 };

/** The site of each proxy. */
export function proxySitesOf(network: ScenarioNetwork): readonly string[] {
  return network.proxySites ?? network.matrix.sites;
}

function siteOf(network: ScenarioNetwork, address: Address): number {
  const { matrix, serverSite } = network;
  const proxies = proxySitesOf(network);
  const site = roleOf(address) === "proxy" ? proxies[indexOf(address) % proxies.length] : serverSite;
  return site === undefined ? 0 : matrix.sites.indexOf(site);
}

function impaired(network: ScenarioNetwork, kind: (typeof LINK_KINDS)[number], roundTripMs: number): Conditions {
  const delayMs = roundTripMs / 2;
  if (!network.impairedLinks.includes(kind)) return { delayMs };
  const { jitterMs, loss, burstPackets, duplication, reordering, bytesPerS } = network;
  return { delayMs, jitterMs, loss, burstPackets, duplication, reordering, bytesPerS };
}

/** One direction between two hosts. A client is at its proxy's site; proxies past the last site start over. */
export function conditionsBetween(network: ScenarioNetwork, from: Address, to: Address): Conditions {
  const roles = [roleOf(from), roleOf(to)];
  if (roles.includes("client")) return impaired(network, "lastMile", network.lastMileMs);
  if (!roles.includes("proxy")) return BUILDING;
  const roundTripMs =
    (network.matrix.roundTripsMs[siteOf(network, from)]?.[siteOf(network, to)] ?? 0) * network.delayScale;
  return roles[0] === roles[1]
    ? impaired(network, "peer", roundTripMs)
    : impaired(network, "server", roundTripMs + network.extraServerMs);
}
