import { setTimeout as sleep } from "node:timers/promises";
import type { ClientCore } from "@nearfield/client-core";
import { Crowd, onlyAt } from "@nearfield/crowd/crowd";
import { createLog } from "@nearfield/runtime";
import { until } from "./until.ts";

const READY_WITHIN_MS = 30_000;
const RETRY_MS = 200;
/** A proxy asks for its regions, and then for its links to the other proxies, at a sweep every 400 ms. */
const LINKS_MS = 1500;

/** A spectator at each proxy watches the middle of the map, so that the world has the same links with players and without. */
export class Watchers {
  readonly #worldUrl: string;
  readonly #proxies: number;
  readonly #log = createLog("soak", "error");
  #crowd: Crowd | undefined;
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

  /** That of the present run. Nothing between two runs of the world, or while a watcher has no proxy. */
  get crowd(): Crowd | undefined {
    return this.#clients.every(({ playing }) => playing) ? this.#crowd : undefined;
  }

  async ready(): Promise<Crowd> {
    await until(() => this.crowd !== undefined, READY_WITHIN_MS);
    if (!this.crowd) throw new Error("A proxy of the soak's world takes no player.");
    return this.crowd;
  }

  async #follow(): Promise<never> {
    for (;;) {
      const crowd = await Crowd.open({ worldUrl: this.#worldUrl, log: this.#log }).catch(() => undefined);
      if (crowd) await this.#watch(crowd);
      await sleep(RETRY_MS);
    }
  }

  /** Resolves when the run has ended. */
  async #watch(crowd: Crowd): Promise<void> {
    const { game } = crowd;
    const watchers = Array.from({ length: this.#proxies }, (_, proxy) =>
      crowd.addSpectator("Watcher", { choose: onlyAt(proxy) }),
    );
    const clients = watchers.map(({ client }) => client);
    let over = false;
    const ended = Promise.race(watchers.map(({ session }) => session.ended)).finally(() => {
      over = true;
    });
    await until(() => over || clients.every(({ playing }) => playing), Number.POSITIVE_INFINITY);
    for (const client of clients) client.watch(game.map.width / 2, game.map.height / 2, performance.now());
    await sleep(LINKS_MS);
    [this.#crowd, this.#clients] = [crowd, clients];
    await ended;
    this.#crowd = undefined;
    for (const watcher of watchers) crowd.disconnect(watcher);
  }
}
