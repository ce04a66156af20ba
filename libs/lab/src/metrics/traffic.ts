import { type Address, indexOf, roleOf } from "@nearfield/protocol";
import { ratio } from "./mean.ts";

export interface LinkTraffic {
  readonly from: string;
  readonly to: string;
  readonly bytes: number;
  readonly packets: number;
}

interface Link {
  readonly from: Address;
  readonly to: Address;
  bytes: number;
  packets: number;
}

const ADDRESS_LIMIT = 2 ** 24;

export function hostName(address: Address): string {
  return roleOf(address) === "match" ? "match" : `${roleOf(address)} ${indexOf(address)}`;
}

function kindOf({ from, to }: Link): string {
  if (roleOf(from) === "client") return "clientUp";
  if (roleOf(to) === "client") return "clientDown";
  if (roleOf(from) === "proxy") return roleOf(to) === "proxy" ? "peer" : "serverIn";
  return roleOf(to) === "proxy" ? "serverOut" : "mesh";
}

/** What was sent on each direction of each link, whether or not it arrived. */
export class Traffic {
  private readonly byPair = new Map<number, Link>();

  add(from: Address, to: Address, bytes: number, packets: number): void {
    const key = from * ADDRESS_LIMIT + to;
    const link = this.byPair.get(key);
    if (link) {
      link.bytes += bytes;
      link.packets += packets;
    } else this.byPair.set(key, { from, to, bytes, packets });
  }

  links(): LinkTraffic[] {
    return [...this.byPair.values()]
      .sort((a, b) => a.from - b.from || a.to - b.to)
      .map(({ from, to, bytes, packets }) => ({ from: hostName(from), to: hostName(to), bytes, packets }));
  }

  metrics(seconds: number, playerSeconds: number) {
    const byKind = Map.groupBy(this.byPair.values(), kindOf);
    const rate = (kind: string, what: "bytes" | "packets", per: number): number | null =>
      ratio(
        (byKind.get(kind) ?? []).reduce((sum, link) => sum + link[what], 0),
        per,
      );
    return {
      clientUpBytesPerS: rate("clientUp", "bytes", playerSeconds),
      clientUpPacketsPerS: rate("clientUp", "packets", playerSeconds),
      clientDownBytesPerS: rate("clientDown", "bytes", playerSeconds),
      clientDownPacketsPerS: rate("clientDown", "packets", playerSeconds),
      peerBytesPerS: rate("peer", "bytes", seconds),
      peerPacketsPerS: rate("peer", "packets", seconds),
      serverInBytesPerS: rate("serverIn", "bytes", seconds),
      serverInPacketsPerS: rate("serverIn", "packets", seconds),
      serverOutBytesPerS: rate("serverOut", "bytes", seconds),
      serverOutPacketsPerS: rate("serverOut", "packets", seconds),
      meshBytesPerS: rate("mesh", "bytes", seconds),
      meshPacketsPerS: rate("mesh", "packets", seconds),
    };
  }
}
