/** Pages call what the world lists for a proxy, so a proxy must not be able to list somebody else's machine. */
import { lookup } from "node:dns/promises";
import type { ProxyCard } from "@nearfield/control";
import { isForwarded, sourceOf } from "@nearfield/runtime";

type Door = Pick<ProxyCard, "url" | "port">;

/**
 * Whether the door is on the machine that calls from `address`. A proxy on the world's own machine is its owner's, and
 * is believed. A bare `port` is one of that machine's.
 */
export async function isOwnDoor(
  { url, port }: Door,
  address: string,
  isLocal: (address: string) => boolean,
): Promise<boolean> {
  if (isLocal(address)) return true;
  if (url === undefined) return port === undefined;
  if (isForwarded(address)) return false;
  const found = await lookup(new URL(url).hostname.replace(/^\[|\]$/g, ""), { all: true }).catch(() => []);
  return found.some((entry) => sourceOf(entry.address) === sourceOf(address));
}
