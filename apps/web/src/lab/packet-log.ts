/** Follows packets across the virtual network, and each turn through the packets that pass it on. */
import type { Host, Network } from "@nearfield/netsim";
import { type Address, roleOf } from "@nearfield/protocol";

/** A turn's route stays lit for this long after its packet has landed. */
export const AFTERGLOW_MS = 350;

export interface Packet {
  readonly from: Address;
  readonly to: Address;
  readonly sentMs: number;
  readonly delayMs: number;
  /** The site of the player whose turn it carries. */
  readonly turnFrom: number | undefined;
  readonly reliable: boolean;
  deliveredMs: number | undefined;
}

interface Cause {
  readonly host: Host;
  readonly atMs: number;
  readonly site: number;
}

/** Longer than a stream stalls at any loss that the page offers, but for bad luck. */
const FORGET_MS = 2000;

export class PacketLog {
  readonly #network: Network;
  readonly #byBytes = new Map<Uint8Array, Packet[]>();
  /** Cores relay motion at once, so what a host sends in the instant that a turn reaches it carries that turn. */
  #cause: Cause | undefined;

  /** Whoever listens to the network already goes on hearing it. */
  constructor(network: Network) {
    const { onSend, onDeliver } = network;
    this.#network = network;
    network.onSend = (transmission) => {
      onSend?.(transmission);
      const { from, to, bytes, reliable } = transmission;
      const sentMs = network.nowMs;
      const relayed = this.#cause?.host === from && this.#cause.atMs === sentMs;
      const packet: Packet = {
        from: from.address,
        to: to.address,
        sentMs,
        delayMs: network.conditions(from, to).delayMs,
        turnFrom: relayed ? this.#cause?.site : undefined,
        reliable,
        deliveredMs: undefined,
      };
      this.#byBytes.set(bytes, [...(this.#byBytes.get(bytes) ?? []), packet]);
    };
    network.onDeliver = (from, to, bytes) => {
      onDeliver?.(from, to, bytes);
      const packet = this.#byBytes.get(bytes)?.find((each) => each.to === to.address);
      this.#cause = undefined;
      if (!packet) return;
      packet.deliveredMs = network.nowMs;
      if (packet.turnFrom !== undefined && roleOf(to.address) !== "client") this.noteTurn(to, packet.turnFrom);
    };
  }

  noteTurn(host: Host, site: number): void {
    this.#cause = { host, atMs: this.#network.nowMs, site };
  }

  /** The recent packets, oldest first. Asking forgets older ones. */
  recent(): Packet[] {
    for (const [bytes, [packet]] of this.#byBytes) {
      if (packet && packet.sentMs > this.#network.nowMs - FORGET_MS) break;
      this.#byBytes.delete(bytes);
    }
    return [...this.#byBytes.values()].flat();
  }
}
