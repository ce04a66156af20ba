import type { IncomingMessage } from "node:http";
import { type Logger, plainAddress } from "@nearfield/driver";
import { InputError } from "@nearfield/world";
import proxyaddr from "proxy-addr";

/** `ranges` are addresses, CIDR ranges, names such as "loopback", lists of those with commas, or "none". */
export function rangesOf(flag: string, ranges: readonly string[]): (address: string) => boolean {
  try {
    const holds = proxyaddr.compile(ranges.flatMap((list) => list.split(",")).filter((range) => range !== "none"));
    return (address) => holds(address, 0);
  } catch (error) {
    throw new InputError(`${flag}: ${(error as Error).message}`);
  }
}

/**
 * `X-Forwarded-For` is believed only as far back as it was written by one of `trusted`, by default loopback. That
 * has no limits, so a reverse proxy there that was not believed would lift them for all its players.
 */
export function addressReader(trusted: readonly string[], log: Logger): (request: IncomingMessage) => string {
  const trust = rangesOf("--trust-proxy", trusted.length === 0 ? ["loopback"] : trusted);
  // A caller from afar must not be able to talk the host into trusting it.
  const isNear = proxyaddr.compile(["uniquelocal"]);
  let warned = false;
  return (request) => {
    const address = plainAddress(proxyaddr(request, trust) ?? "");
    if (
      !warned &&
      trusted.length === 0 &&
      request.headers["x-forwarded-for"] &&
      isNear(request.socket.remoteAddress ?? "", 0)
    ) {
      warned = true;
      log.warn(
        { address },
        "a reverse proxy calls from here, so all its players count as one address: see --trust-proxy",
      );
    }
    return address;
  };
}
