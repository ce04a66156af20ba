import type { IRoomCache } from "@colyseus/core";
import type { RoomView, ServerView } from "@nearfield/control/cluster-view";
import type { RedisAccess } from "./redis.ts";
import type { Snapshot } from "./registry.ts";
import type { Load, RoomLoad } from "./room-scheduler.ts";

const FAREWELL_TOPIC = "nearfield:farewell";
/** Long enough for the operator's page to tell a server that left from one that died. */
const FAREWELL_MS = 3000;

/** What the servers show each other for the operator's sake. Each room's load is a Colyseus room listing. */
export class Listings {
  readonly #redis: RedisAccess;
  readonly #leavers = new Map<string, ServerView>();
  #known = new Map<string, IRoomCache<Omit<RoomLoad, "proxies">>>();

  constructor(redis: RedisAccess) {
    this.#redis = redis;
  }

  async listen(): Promise<void> {
    await this.#redis.presence.subscribe(FAREWELL_TOPIC, (leaver: ServerView) => {
      this.#leavers.set(leaver.id, leaver);
      setTimeout(() => this.#leavers.delete(leaver.id), FAREWELL_MS).unref();
    });
  }

  sayFarewell(id: string, url: string): Promise<void> {
    return this.#redis.presence.publish(FAREWELL_TOPIC, { id, url, busy: 0, leaving: true, rooms: [] });
  }

  /** Writes the listings of the rooms that are held here, and reads those of all. */
  async exchange(processId: string, publicAddress: string, { rooms }: Load, all: readonly string[]): Promise<void> {
    const { driver } = this.#redis;
    const listings = [...rooms].map(([roomId, { proxies: clients, ...metadata }]) => ({
      ...{ roomId, processId, publicAddress, clients, metadata },
      name: roomId.replace(/-\d+$/, ""),
      maxClients: Number.POSITIVE_INFINITY,
    }));
    await Promise.allSettled(listings.map((listing) => driver.persist(listing)));
    this.#known = await driver.findByIds([...all]).catch(() => this.#known);
  }

  view({ servers, assignments }: Snapshot): ServerView[] {
    const roomsOf = (server: string): RoomView[] =>
      [...assignments]
        .filter(([, { holder }]) => holder === server)
        .map(([name, { fence }]) => {
          const { clients = 0, metadata = { busy: 0, regions: [] } } = this.#known.get(name) ?? {};
          return { name, fence, proxies: clients, ...metadata };
        });
    const staying = servers.filter(({ id }) => !this.#leavers.has(id));
    return [
      ...staying.map(({ id, url, busy }) => ({ id, url, busy, leaving: false, rooms: roomsOf(id) })),
      ...this.#leavers.values(),
    ];
  }
}
