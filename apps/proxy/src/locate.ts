/** The world and a proxy may see one caller at different addresses. */
import { lookup } from "node:dns/promises";
import { MAX_TOLD_RANGES, type ProxyCard } from "@nearfield/control";
import { isInternal, isLoopback } from "@nearfield/rtc";

/** Turns an address at which the world sees somebody into the one by which this machine knows it. */
export type Locate = (address: string) => Promise<string>;

/** The world's loopback is the world's machine, which need not be this one. */
export function locatorFor(worldUrl: string): Locate {
  const worldHost = new URL(worldUrl).hostname.replace(/^\[|\]$/g, "");
  return async (address) => {
    if (!isLoopback(address)) return address;
    const found = await lookup(worldHost, { order: "ipv4first" }).catch(() => undefined);
    return found?.address ?? "";
  };
}

/** A player who calls the proxy's own URL from an internal range may be behind NAT as the world sees it. */
export function worldCanApply(allow: readonly string[], { url }: Pick<ProxyCard, "url">): boolean {
  const hasInternal = allow.some((range) => isInternal(range.replace(/\/.*/, "")));
  return allow.length <= MAX_TOLD_RANGES && !(url !== undefined && hasInternal);
}
