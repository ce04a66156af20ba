import { isIP } from "node:net";
import { RateLimit } from "@nearfield/protocol";
import ipaddr from "ipaddr.js";
import { within } from "./ranges.ts";

export interface AddressLimits {
  readonly allow: readonly string[];
  readonly unlimited: readonly string[];
  readonly connectionsPerAddress: number;
  readonly handshakesPerAddress: number;
  readonly attemptsPerMinute: number;
}

export type AddressRefusal = "not_allowed" | "address_connections" | "address_handshakes" | "address_rate";

/** One connection's share of its address's allowance. Both calls may repeat. */
export interface Pass {
  opened(): void;
  release(): void;
}

export const FREE_PASS: Pass = { opened() {}, release() {} };

interface Use {
  connections: number;
  handshakes: number;
}

/** Past this many, the address that has been quiet for longest gets a fresh allowance of attempts. */
const REMEMBERED_ADDRESSES = 10_000;

/** One subscriber has a whole IPv6 /64, so that counts as one address. */
export function subscriberOf(address: string): string {
  const parsed = ipaddr.process(address.replace(/%.*/, ""));
  return parsed.kind() === "ipv4" ? parsed.toString() : parsed.toByteArray().slice(0, 8).join();
}

/** Which addresses may connect, and how much of the proxy each may take. */
export class AddressGuard {
  readonly #limits: AddressLimits;
  readonly #isAllowed: (address: string) => boolean;
  readonly #isUnlimited: (address: string) => boolean;
  readonly #uses = new Map<string, Use>();
  readonly #rates = new Map<string, RateLimit>();

  constructor(limits: AddressLimits) {
    this.#limits = limits;
    this.#isAllowed = within(limits.allow);
    this.#isUnlimited = within(limits.unlimited);
  }

  allows(address: string): boolean {
    return isIP(address) !== 0 && this.#isAllowed(address);
  }

  /** A handshake counts as a connection from its start, so that many cannot open at once past the limit. */
  enter(address: string, kind: "handshake" | "socket", nowMs: number): Pass | AddressRefusal {
    if (!this.allows(address)) return "not_allowed";
    if (this.#isUnlimited(address)) return FREE_PASS;
    const subscriber = subscriberOf(address);
    const use = this.#uses.get(subscriber) ?? { connections: 0, handshakes: 0 };
    let shaking = kind === "handshake";
    if (use.connections >= this.#limits.connectionsPerAddress) return "address_connections";
    if (shaking && use.handshakes >= this.#limits.handshakesPerAddress) return "address_handshakes";
    if (!this.#rateOf(subscriber).allow(nowMs)) return "address_rate";

    this.#uses.set(subscriber, use);
    use.connections++;
    if (shaking) use.handshakes++;
    let held = true;
    const opened = (): void => {
      if (shaking) use.handshakes--;
      shaking = false;
    };
    const release = (): void => {
      opened();
      if (held && --use.connections === 0) this.#uses.delete(subscriber);
      held = false;
    };
    return { opened, release };
  }

  #rateOf(subscriber: string): RateLimit {
    const { attemptsPerMinute } = this.#limits;
    const rate = this.#rates.get(subscriber) ?? new RateLimit(attemptsPerMinute / 60, attemptsPerMinute);
    this.#rates.delete(subscriber);
    this.#rates.set(subscriber, rate);
    if (this.#rates.size > REMEMBERED_ADDRESSES) this.#rates.delete(this.#rates.keys().next().value as string);
    return rate;
  }
}
