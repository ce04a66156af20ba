import { BlockList, isIP, isIPv6 } from "node:net";
import ipaddr from "ipaddr.js";

export const EVERYWHERE = ["0.0.0.0/0", "::/0"];
export const LOOPBACK = ["127.0.0.0/8", "::1"];

/** Stands for a peer that has gone, or whose reverse proxy wrote something that is not an address. */
export const UNKNOWN_ADDRESS = "0.0.0.0";
const FORWARDED_MARK = "via:";

/**
 * Stands for a caller whose own address is unknown, since the forwarder at `address` is not believed. It has that
 * address's limits and bans, and is in no range, so it gets none of that address's exemptions.
 */
export function forwardedBy(address: string): string {
  return FORWARDED_MARK + address;
}

export function isForwarded(address: string): boolean {
  return address.startsWith(FORWARDED_MARK);
}

function parse(address: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const bare = address.replace(FORWARDED_MARK, "").replace(/%.*/, "");
  return ipaddr.process(isIP(bare) && ipaddr.isValid(bare) ? bare : UNKNOWN_ADDRESS);
}

/** One spelling for each address. */
export function plainAddress(address: string): string {
  return parse(address).toString();
}

/** What one subscriber has: an IPv4 address, or an IPv6 /64. Limits and bans count by it. */
export function sourceOf(address: string): string {
  const parsed = parse(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.toString();
  return `${ipaddr.fromByteArray(parsed.toByteArray().fill(0, 8)).toString()}/64`;
}

/** An address, or a range in CIDR notation. */
export function isRange(text: string): boolean {
  const [, address = "", bits = "0"] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIPv6(address) ? 128 : 32);
}

/** An IPv4 range also holds its addresses as a dual-stack socket spells them, `::ffff:192.0.2.1`. */
export function within(ranges: readonly string[]): (address: string) => boolean {
  const familyOf = (address: string): "ipv4" | "ipv6" => (isIPv6(address) ? "ipv6" : "ipv4");
  const list = new BlockList();
  for (const range of ranges) {
    const [address = "", bits] = range.split("/");
    if (bits === undefined) list.addAddress(address, familyOf(address));
    else list.addSubnet(address, Number(bits), familyOf(address));
  }
  return (address) => list.check(address, familyOf(address));
}
