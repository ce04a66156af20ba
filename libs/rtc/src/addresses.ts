import { BlockList, isIP, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";

export type Address = readonly [host: string, port: number];

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

function isLoopback(host: string): boolean {
  return loopback.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}

/** The addresses at which peers are told to find a socket bound to `host`, best first. */
export function advertisedHosts(host: string, publicAddress?: string): string[] {
  if (publicAddress !== undefined) {
    if (!isIP(publicAddress)) throw new Error(`The public address must be an IP address, not "${publicAddress}"`);
    if (isLoopback(host) && !isLoopback(publicAddress)) {
      throw new Error(`A socket on ${host} cannot be reached at the public address ${publicAddress}`);
    }
    return [publicAddress];
  }
  if (host !== "0.0.0.0" && host !== "::") return [host];
  return Object.values(networkInterfaces())
    .flatMap((entries) => entries ?? [])
    .filter((entry) => entry.family === "IPv4" || (host === "::" && !entry.scopeid))
    .sort((a, b) => Number(a.internal) - Number(b.internal))
    .map((entry) => entry.address);
}

/** Whether a socket bound to `host` may send to `target`. One on loopback never addresses another machine. */
export function canReach(host: string, target: string): boolean {
  if (isLoopback(host) && !isLoopback(target)) return false;
  return host === "::" || isIP(host) === isIP(target);
}
