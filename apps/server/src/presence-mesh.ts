import type { Presence } from "@colyseus/core";
import { type Connection, type Logger, nameOf, type Pump } from "@nearfield/driver";
import type { Address } from "@nearfield/protocol";

const RELINK_MS = 100;

/** Presence carries JSON, so a frame is base64. With none, it means "I have started our connection afresh". */
interface Envelope {
  readonly from: Address;
  readonly frame?: string;
}

/** One room's connections to the other rooms, over Colyseus Presence. */
export class PresenceMesh {
  readonly #presence: Presence;
  readonly #self: Address;
  readonly #peers: readonly Address[];
  readonly #pump: Pump;
  readonly #log: Logger;
  readonly #links = new Map<Address, Connection>();

  constructor(presence: Presence, self: Address, peers: readonly Address[], pump: Pump, log: Logger) {
    this.#presence = presence;
    this.#self = self;
    this.#peers = peers;
    this.#pump = pump;
    this.#log = log;
  }

  async subscribe(): Promise<void> {
    await this.#presence.subscribe(topicOf(this.#self), ({ from, frame }: Envelope) => {
      if (frame === undefined || !this.#links.has(from)) this.#attach(from);
      if (frame !== undefined) this.#links.get(from)?.onMessage?.(Buffer.from(frame, "base64"));
    });
  }

  link(): void {
    for (const peer of this.#peers) if (!this.#links.has(peer)) this.#attach(peer);
  }

  #attach(peer: Address): void {
    const link: Connection = {
      send: (bytes) => this.#publish(peer, { from: this.#self, frame: Buffer.from(bytes).toString("base64") }),
      // Rooms always need each other, so a connection that a core gives up on is made again.
      close: (reason) => {
        const relink = (): void => {
          if (this.#links.get(peer) !== link) return;
          this.#log.warn({ peer: nameOf(peer), reason }, "restarting the link between two rooms");
          this.#publish(peer, { from: this.#self });
          this.#attach(peer);
        };
        if (reason !== "stopping") setTimeout(relink, RELINK_MS).unref();
      },
    };
    this.#links.set(peer, link);
    this.#pump.attach(peer, link);
  }

  #publish(to: Address, envelope: Envelope): void {
    this.#presence.publish(topicOf(to), envelope);
  }
}

function topicOf(address: Address): string {
  return `nearfield:${nameOf(address)}`;
}
