import type { IncomingMessage } from "node:http";
import { plainAddress } from "@nearfield/driver";
import { InputError } from "@nearfield/world";
import proxyaddr from "proxy-addr";

/** `ranges` are addresses, CIDR ranges, or names such as "loopback". */
export function rangesOf(flag: string, ranges: readonly string[]): (address: string) => boolean {
  try {
    const holds = proxyaddr.compile([...ranges]);
    return (address) => holds(address, 0);
  } catch (error) {
    throw new InputError(`${flag}: ${(error as Error).message}`);
  }
}

/** `X-Forwarded-For` is believed only as far back as it was written by one of `trusted`. */
export function addressReader(trusted: readonly string[]): (request: IncomingMessage) => string {
  const trust = rangesOf("--trust-proxy", trusted);
  return (request) => plainAddress(proxyaddr(request, trust) ?? "");
}
