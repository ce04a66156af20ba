import type { Conditions } from "@nearfield/netsim";
import { type Address, addressOf, indexOf, MATCH, roleOf } from "@nearfield/protocol";
import { conditionsBetween, proxySitesOf } from "./links.ts";
import { changeNetwork, type NetworkChange, type ScenarioNetwork } from "./scenario.ts";

/** Says whether a packet from one host to another is stopped. */
export type Partition = (from: Address, to: Address) => boolean;

const CLIENT = addressOf("client", 0);
const HEALED: NetworkChange = { jitterMs: 0, loss: 0, duplication: 0, reordering: 0, bytesPerS: 0 };

/** All clients are alike to the network, and so are all servers. */
function nodeOf(address: Address): number {
  const role = roleOf(address);
  if (role === "proxy") return indexOf(address) + 2;
  return role === "client" ? 0 : 1;
}

/** A scenario's network as it is now, with its partitions. */
export class Weather {
  network: ScenarioNetwork;
  readonly partitions = new Set<Partition>();
  /** Hosts that are off the network altogether. */
  readonly absent = new Set<Address>();
  private table: Conditions[][] = [];

  constructor(network: ScenarioNetwork) {
    this.network = network;
    this.change({});
  }

  get clean(): boolean {
    return this.partitions.size + this.absent.size === 0 && this.network.loss === 0 && this.network.bytesPerS === 0;
  }

  change(change: NetworkChange): void {
    const network = changeNetwork(this.network, change);
    const nodes = [CLIENT, MATCH, ...proxySitesOf(network).map((_, index) => addressOf("proxy", index))];
    this.network = network;
    this.table = nodes.map((from) => nodes.map((to) => conditionsBetween(network, from, to)));
  }

  heal(): void {
    this.partitions.clear();
    this.change(HEALED);
  }

  between(from: Address, to: Address): Conditions {
    const conditions = this.table[nodeOf(from)]?.[nodeOf(to)] as Conditions;
    if (this.partitions.size + this.absent.size === 0) return conditions;
    let cut = this.absent.has(from) || this.absent.has(to);
    for (const stops of this.partitions) cut ||= stops(from, to);
    return cut ? { delayMs: conditions.delayMs, cut } : conditions;
  }

  /** The wire time from a player at one proxy to a player at another, by the direct route. */
  directMs(fromProxy: number, toProxy: number): number {
    const betweenMs = fromProxy === toProxy ? 0 : (this.table[fromProxy + 2]?.[toProxy + 2]?.delayMs ?? 0);
    return this.network.lastMileMs + betweenMs;
  }

  /** The wire time from a player at a proxy to the servers. */
  toServerMs(proxy: number): number {
    return this.network.lastMileMs / 2 + (this.table[proxy + 2]?.[1]?.delayMs ?? 0);
  }
}
