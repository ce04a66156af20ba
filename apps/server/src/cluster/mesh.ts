import type { Presence } from "@colyseus/core";
import type { Directory } from "@nearfield/control";
import type { Address } from "@nearfield/protocol";
import { nameOf, type Pump } from "@nearfield/runtime";
import { BEAT_MS } from "./failure-detector.ts";
import { type End, type Envelope, RoomLink } from "./room-link.ts";

/** Presence carries JSON, so a frame is base64. */
type Published = Omit<Envelope, "frame"> & { readonly frame?: string | undefined };

interface LocalRoom {
  readonly self: End;
  readonly peers: readonly Address[];
  readonly pump: Pump;
  readonly links: Map<Address, RoomLink>;
}

/** Links this process's rooms to all others: through Presence, or directly if both are here. */
export class Mesh {
  readonly #self: string;
  readonly #presence: Pick<Presence, "publish" | "subscribe">;
  readonly #rooms = new Map<Address, LocalRoom>();
  readonly #beats = setInterval(() => this.#beat(), BEAT_MS).unref();
  /** By server. It empties before the event loop turns. */
  #outbox = new Map<string, Envelope[]>();

  constructor(self: string, presence: Pick<Presence, "publish" | "subscribe">) {
    this.#self = self;
    this.#presence = presence;
  }

  async listen(): Promise<void> {
    await this.#presence.subscribe(topicOf(this.#self), (envelopes: Published[]) => {
      for (const { frame, ...envelope } of envelopes) {
        this.#deliver({ ...envelope, frame: frame === undefined ? undefined : Buffer.from(frame, "base64") });
      }
    });
  }

  /** It is linked at the next `follow`. */
  add(self: End, peers: readonly Address[], pump: Pump): void {
    this.#rooms.set(self[0], { self, peers, pump, links: new Map() });
  }

  remove(address: Address): void {
    const room = this.#rooms.get(address);
    this.#rooms.delete(address);
    for (const link of room?.links.values() ?? []) link.end("the room has closed");
  }

  follow(directory: Directory): void {
    for (const { self, peers, pump, links } of this.#rooms.values()) {
      for (const peer of peers) {
        const holder = directory.rooms[nameOf(peer)];
        if (holder?.fence === links.get(peer)?.peer[1]) continue;
        links.get(peer)?.end("the peer has changed hands");
        links.delete(peer);
        if (!holder) continue;
        const post = (envelope: Envelope): void => this.#post(holder.server, envelope);
        const link = new RoomLink(self, [peer, holder.fence], pump, post, holder.server !== this.#self);
        links.set(peer, link);
        link.beat();
      }
    }
  }

  close(): void {
    clearInterval(this.#beats);
  }

  #beat(): void {
    for (const { links } of this.#rooms.values()) for (const link of links.values()) link.beat();
  }

  #post(server: string, envelope: Envelope): void {
    if (this.#outbox.size === 0) queueMicrotask(() => this.#flush());
    const envelopes = this.#outbox.get(server);
    if (envelopes) envelopes.push(envelope);
    else this.#outbox.set(server, [envelope]);
  }

  #flush(): void {
    const outbox = this.#outbox;
    this.#outbox = new Map();
    for (const [server, envelopes] of outbox) {
      if (server === this.#self) for (const envelope of envelopes) this.#deliver(envelope);
      else this.#presence.publish(topicOf(server), envelopes.map(published));
    }
  }

  #deliver(envelope: Envelope): void {
    this.#rooms.get(envelope.to[0])?.links.get(envelope.from[0])?.hear(envelope);
  }
}

function published({ frame, ...envelope }: Envelope): Published {
  return { ...envelope, frame: frame && Buffer.from(frame.buffer, frame.byteOffset, frame.length).toString("base64") };
}

function topicOf(server: string): string {
  return `nearfield:frames:${server}`;
}
