import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { joinWorld } from "@nearfield/client";
import { ClientCore } from "@nearfield/client-core";
import { fetchListing } from "@nearfield/control";
import { createGame, type Game } from "@nearfield/rules";
import { createLog } from "@nearfield/runtime";
import { until } from "./until.ts";

const SEATED_WITHIN_MS = 30_000;
const RETRY_MS = 200;
/** A proxy asks for its regions, and then for its links to the other proxies, at a sweep every 400 ms. */
const LINKS_MS = 1500;

export interface Run {
  readonly world: string;
  readonly game: Game;
}

/** A spectator at each proxy watches the middle of the map, so that the world has the same links with players and without. */
export class Watchers {
  readonly #worldUrl: string;
  readonly #proxies: number;
  readonly #log = createLog("soak", "error");
  #run: Run | undefined;
  #clients: ClientCore[] = [];
  #round = 0;

  constructor(worldUrl: string, proxies: number) {
    this.#worldUrl = worldUrl;
    this.#proxies = proxies;
    void this.#follow();
  }

  /** The number of the newest match that they have seen. */
  get round(): number {
    this.#round = Math.max(this.#round, ...this.#clients.map(({ standings }) => standings?.round ?? 0));
    return this.#round;
  }

  /** Nothing between two runs of the world, or while a watcher has no proxy. */
  get run(): Run | undefined {
    return this.#clients.every(({ playing }) => playing) ? this.#run : undefined;
  }

  async seated(): Promise<Run> {
    await until(() => this.run !== undefined, SEATED_WITHIN_MS);
    if (!this.run) throw new Error("A proxy of the soak's world takes no player.");
    return this.run;
  }

  async #follow(): Promise<never> {
    for (;;) {
      const listing = await fetchListing(this.#worldUrl).catch(() => undefined);
      if (listing) await this.#watch({ world: listing.id, game: createGame(listing.spec) });
      await sleep(RETRY_MS);
    }
  }

  /** Resolves when the run has ended. */
  async #watch(run: Run): Promise<void> {
    const { world, game } = run;
    const request = { name: "Watcher", className: "warrior", bot: true, spectator: true } as const;
    const clients = Array.from(
      { length: this.#proxies },
      () => new ClientCore(game, { ...request, key: randomUUID() }),
    );
    const stays = clients.map((client, proxy) =>
      joinWorld({
        ...{ worldUrl: this.#worldUrl, world, client, log: this.#log },
        choose: (listed) => listed.filter(({ id }) => id === proxy),
      }),
    );
    let over = false;
    const ended = Promise.race(stays.map(({ ended }) => ended)).finally(() => {
      over = true;
    });
    await until(() => over || clients.every(({ playing }) => playing), Number.POSITIVE_INFINITY);
    for (const client of clients) client.watch(game.map.width / 2, game.map.height / 2, performance.now());
    await sleep(LINKS_MS);
    [this.#run, this.#clients] = [run, clients];
    await ended;
    this.#run = undefined;
    for (const stay of stays) stay.stop();
  }
}
