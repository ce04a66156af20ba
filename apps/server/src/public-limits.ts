/** How much of the world's public port one address may take. */
import { isIP, type Server } from "node:net";
import { limitTcp, rangesOf, UNKNOWN_ADDRESS, within } from "@nearfield/runtime";
import type { RateLimiterMemory } from "rate-limiter-flexible";

/** Enough for 32 pages behind one address, or for a few proxies with a connection to every room. */
const TCP_LIMITS = { connectionsPerAddress: 256, attemptsPerMinute: 1200 };

export interface PublicLimitsOptions {
  readonly host: string;
  /** Addresses or ranges of reverse proxies, whose `X-Forwarded-For` is believed. */
  readonly trustProxy?: readonly string[] | undefined;
  /** Addresses or ranges that no limit on connections, tickets or the relay applies to, beside this machine's own. */
  readonly unlimited?: readonly string[] | undefined;
}

export interface PublicLimits {
  isUnlimited(address: string): boolean;
  /** Whether it is this machine's. */
  isLocal(address: string): boolean;
  /** Whether many unrelated players may come from it: a reverse proxy, or this machine, where any tunnel would end. */
  isForwarder(address: string): boolean;
  guard(server: Server, isClusterPeer: (address: string) => boolean): void;
}

export function withinRate(limiter: RateLimiterMemory, source: string): Promise<boolean> {
  return limiter.consume(source).then(
    () => true,
    () => false,
  );
}

export function publicLimits({ host, trustProxy = [], unlimited = [] }: PublicLimitsOptions): PublicLimits {
  // A world's own bots and proxies call from the address that it listens on.
  const own = isIP(host) ? [host] : [];
  const isUnlimited = rangesOf("--unlimited", ["loopback", ...own, ...unlimited]);
  const isLocal = within(["127.0.0.1", "::1", ...own]);
  const isTrusted = rangesOf("--trust-proxy", trustProxy);
  return {
    isUnlimited,
    isLocal,
    isForwarder: (address) => address === UNKNOWN_ADDRESS || isLocal(address) || isTrusted(address),
    guard: (server, isClusterPeer) =>
      limitTcp(server, {
        ...TCP_LIMITS,
        isUnlimited: (address) => isUnlimited(address) || isTrusted(address) || isClusterPeer(address),
      }),
  };
}
