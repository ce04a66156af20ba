import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { InputError } from "@nearfield/world";
import ipaddr from "ipaddr.js";
import proxyaddr from "proxy-addr";

/** Stands for a peer that has gone, or whose reverse proxy wrote something that is not an address. */
const UNKNOWN = "0.0.0.0";

function parse(address: string): ipaddr.IPv4 | ipaddr.IPv6 {
  return ipaddr.process(isIP(address) && ipaddr.isValid(address) ? address : UNKNOWN);
}

/** `X-Forwarded-For` is believed only as far back as it was written by one of `trusted`. */
export function addressReader(trusted: readonly string[]): (request: IncomingMessage) => string {
  try {
    const trust = proxyaddr.compile([...trusted]);
    return (request) => parse(proxyaddr(request, trust)).toString();
  } catch (error) {
    throw new InputError(`--trust-proxy: ${(error as Error).message}`);
  }
}

/** What one subscriber has: an IPv4 address, or an IPv6 /64. Limits and bans count by it. */
export function sourceOf(address: string): string {
  const parsed = parse(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.toString();
  return `${ipaddr.fromByteArray(parsed.toByteArray().fill(0, 8)).toString()}/64`;
}
