/** Where an HTTP request comes from, with or without a reverse proxy before the listener. */
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { InputError } from "@nearfield/world";
import proxyaddr from "proxy-addr";
import type { Logger } from "./log.ts";
import { forwardedBy, isRange, LOOPBACK, plainAddress, within } from "./ranges.ts";

/** Only the first is ever read. The others show that a reverse proxy is there. */
const FORWARDING_HEADERS = ["x-forwarded-for", "forwarded", "x-real-ip"];

/** `ranges` are addresses, CIDR ranges, names such as "loopback", lists of those with commas, or "none". */
export function rangesOf(setting: string, ranges: readonly string[]): (address: string) => boolean {
  const all = ranges.flatMap((list) => list.split(",")).filter((range) => range !== "none");
  try {
    // proxy-addr takes no range of all addresses.
    const [numbered, named] = [within(all.filter(isRange)), proxyaddr.compile(all.filter((range) => !isRange(range)))];
    return (address) => numbered(address) || named(address, 0);
  } catch (error) {
    throw new InputError(`${setting}: ${(error as Error).message}`);
  }
}

export interface AddressReaderOptions {
  /** Where the listener is. */
  readonly host: string;
  /** The reverse proxies whose `X-Forwarded-For` is believed. Left out if the owner has said nothing of any. */
  readonly trusted?: readonly string[] | undefined;
  /** The flag that gives them. */
  readonly setting: string;
  readonly log: Logger;
}

/**
 * `X-Forwarded-For` is believed only as far back as a trusted reverse proxy wrote it. A header that is not believed
 * marks the address as `forwardedBy`, if a forwarder is likely there: on this machine, or on a private network of which
 * the owner has said nothing. Anyone else is taken for a player, who must not shed a ban by writing a header.
 */
export function addressReader(options: AddressReaderOptions): (request: IncomingMessage) => string {
  const { host, trusted, setting, log } = options;
  const isTrusted = rangesOf(setting, trusted ?? []);
  const isOwn = within([...LOOPBACK, ...(isIP(host) ? [host] : [])]);
  const isNear = rangesOf(setting, trusted ? [] : ["uniquelocal", "100.64.0.0/10"]);
  /** Near and far apart, so that a stranger cannot use up the warning. */
  const warned = new Set<boolean>();
  return (request) => {
    const peer = plainAddress(request.socket.remoteAddress ?? "");
    if (!FORWARDING_HEADERS.some((name) => name in request.headers)) return peer;
    if (isTrusted(peer) && request.headers["x-forwarded-for"]) {
      return plainAddress(proxyaddr(request, (address = "") => isTrusted(address)) ?? "");
    }
    const near = isOwn(peer) || isNear(peer) || isTrusted(peer);
    if (!warned.has(near)) {
      warned.add(near);
      const remedy = isTrusted(peer)
        ? "have it set X-Forwarded-For"
        : `if that is your own reverse proxy, and it sets X-Forwarded-For itself, give ${setting} ${peer}`;
      log.warn({ address: peer }, `a forwarded address is not believed, so all from ${peer} count as one: ${remedy}`);
    }
    return near ? forwardedBy(peer) : peer;
  };
}
