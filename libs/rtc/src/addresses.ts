import { createSocket } from "node:dgram";
import { once } from "node:events";
import { BlockList, isIP, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";

export type Address = readonly [host: string, port: number];

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

const internal = new BlockList();
internal.addSubnet("10.0.0.0", 8);
internal.addSubnet("100.64.0.0", 10);
internal.addSubnet("169.254.0.0", 16);
internal.addSubnet("172.16.0.0", 12);
internal.addSubnet("192.168.0.0", 16);
internal.addSubnet("fc00::", 7, "ipv6");
internal.addSubnet("fe80::", 10, "ipv6");

/** Any will do, since nothing is sent to it. */
const DISCARD_PORT = 9;

function isWildcard(host: string): boolean {
  return host === "0.0.0.0" || host === "::";
}

/** An address that the internet does not route. */
export function isInternal(host: string): boolean {
  return isLoopback(host) || internal.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}

export function isLoopback(host: string): boolean {
  return loopback.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}

/** The addresses at which anyone is told to find a socket bound to `host`. Behind NAT there may be none. */
export function advertisedHosts(host: string, publicAddress?: string): string[] {
  if (publicAddress !== undefined) {
    if (!isIP(publicAddress)) throw new Error(`The public address must be an IP address, not "${publicAddress}"`);
    if (isLoopback(host) && !isLoopback(publicAddress)) {
      throw new Error(`A socket on ${host} cannot be reached at the public address ${publicAddress}`);
    }
    return [publicAddress];
  }
  if (!isWildcard(host)) return [host];
  return Object.values(networkInterfaces())
    .flatMap((entries) => entries ?? [])
    .filter((entry) => entry.family === "IPv4" || (host === "::" && !entry.scopeid))
    .filter((entry) => !isInternal(entry.address))
    .map((entry) => entry.address);
}

/**
 * For a caller on an internal network: the one address of a wildcard `host` from which the system would answer it.
 * Connecting a UDP socket looks the route up, and sends nothing.
 */
export async function hostFacing(host: string, caller: string): Promise<string | undefined> {
  if (!isWildcard(host) || !isInternal(caller)) return undefined;
  if (isLoopback(caller)) return host === "::" && isIPv6(caller) ? "::1" : "127.0.0.1";
  if (!canReach(host, caller)) return undefined;
  const socket = createSocket(isIPv6(caller) ? "udp6" : "udp4");
  socket.connect(DISCARD_PORT, caller);
  return once(socket, "connect")
    .then(
      () => socket.address().address,
      () => undefined,
    )
    .finally(() => socket.close());
}

/** Whether a socket bound to `host` may send to `target`. One on loopback never addresses another machine. */
export function canReach(host: string, target: string): boolean {
  if (isLoopback(host) && !isLoopback(target)) return false;
  return host === "::" || isIP(host) === isIP(target);
}
