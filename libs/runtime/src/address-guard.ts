import { isIP, type Server } from "node:net";
import { RateLimit } from "@nearfield/protocol";
import { EVERYWHERE, isForwarded, sourceOf, UNKNOWN_ADDRESS, within } from "./ranges.ts";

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

/** One who was forwarded could be anywhere, so it is let in only where everyone is. */
export function allowing(ranges: readonly string[]): (address: string) => boolean {
  const holds = within(ranges);
  return (address) => (isForwarded(address) ? holds(UNKNOWN_ADDRESS) : isIP(address) !== 0 && holds(address));
}

/** Which addresses may connect, and how much of a process each may take. */
export class AddressGuard {
  readonly limits: AddressLimits;
  readonly allows: (address: string) => boolean;
  readonly #isUnlimited: (address: string) => boolean;
  readonly #uses = new Map<string, Use>();
  readonly #rates = new Map<string, RateLimit>();

  constructor(limits: AddressLimits) {
    this.limits = limits;
    this.allows = allowing(limits.allow);
    this.#isUnlimited = within(limits.unlimited);
  }

  /** A handshake counts as a connection from its start, so that many cannot open at once past the limit. */
  enter(address: string, kind: "handshake" | "socket", nowMs: number): Pass | AddressRefusal {
    if (!this.allows(address)) return "not_allowed";
    if (this.#isUnlimited(address)) return FREE_PASS;
    const subscriber = sourceOf(address);
    const use = this.#uses.get(subscriber) ?? { connections: 0, handshakes: 0 };
    let shaking = kind === "handshake";
    if (use.connections >= this.limits.connectionsPerAddress) return "address_connections";
    if (shaking && use.handshakes >= this.limits.handshakesPerAddress) return "address_handshakes";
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
    const { attemptsPerMinute } = this.limits;
    const rate = this.#rates.get(subscriber) ?? new RateLimit(attemptsPerMinute / 60, attemptsPerMinute);
    this.#rates.delete(subscriber);
    this.#rates.set(subscriber, rate);
    if (this.#rates.size > REMEMBERED_ADDRESSES) this.#rates.delete(this.#rates.keys().next().value as string);
    return rate;
  }
}

export interface TcpLimits extends Pick<AddressLimits, "connectionsPerAddress" | "attemptsPerMinute"> {
  /** A reverse proxy must be, since all its callers come from its one address. */
  isUnlimited(address: string): boolean;
}

/** Closes an address's excess connections as they arrive, before TLS or a request has cost anything. */
export function limitTcp(server: Server, limits: TcpLimits): void {
  const guard = new AddressGuard({ ...limits, allow: EVERYWHERE, unlimited: [], handshakesPerAddress: 0 });
  server.on("connection", (socket) => {
    const address = socket.remoteAddress ?? "";
    if (address !== "" && limits.isUnlimited(address)) return;
    const pass = guard.enter(address, "socket", performance.now());
    if (typeof pass === "string") socket.destroy();
    else socket.once("close", pass.release);
  });
}
