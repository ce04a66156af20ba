import type { ClientCore, ClientEvent } from "@nearfield/client-core";
import type { Figures } from "@nearfield/control/admin-view";
import { hasJustReached, Measures } from "@nearfield/lab";
import { type Game, isAlive } from "@nearfield/rules";
import { PickupBatches } from "./pickup-batches.ts";

export interface WatchOrders {
  /** The tallies to keep. One that is no longer named is forgotten, and a new one starts from nothing. */
  readonly tallies: readonly number[];
  /** The wire time between players, by the sender's proxy and the viewer's. */
  readonly directMs: readonly (readonly number[])[];
}

export type BotFigures = readonly (readonly [tally: number, figures: Figures])[];

interface Watched {
  proxy: number;
  avatar: number | undefined;
  hadAuthority: boolean | undefined;
}

/** Feeds the lab's measures from real bots. They share this process and its clock, so no delay rests on clock sync. */
export class BotWatch {
  readonly #game: Game;
  readonly #bots = new Map<ClientCore, Watched>();
  #tallies: { readonly id: number; readonly measures: Measures; readonly pickups: PickupBatches }[] = [];
  #directMs: WatchOrders["directMs"] = [];
  #lookedMs = performance.now();

  constructor(game: Game) {
    this.#game = game;
  }

  follow({ tallies, directMs }: WatchOrders): void {
    this.look();
    this.#directMs = directMs;
    this.#tallies = tallies.map(
      (id) =>
        this.#tallies.find((tally) => tally.id === id) ?? {
          id,
          measures: new Measures(0, (from, to) => this.#directMs[from]?.[to] ?? 0),
          pickups: new PickupBatches(),
        },
    );
    this.look();
  }

  /** A bot is about to join at a proxy. */
  attach(client: ClientCore, proxy: number): void {
    this.detach(client);
    this.#bots.set(client, { proxy, avatar: undefined, hadAuthority: undefined });
    client.probe = {
      sent: (record, nowMs) => {
        for (const { measures } of this.#tallies) measures.turns.sent(client.player.avatar, record, nowMs);
      },
      saw: (avatar, record, nowMs) => {
        for (const { measures } of this.#tallies) measures.turns.saw(client.player.avatar, avatar, record, nowMs);
      },
    };
  }

  detach(client: ClientCore): void {
    this.#removeView(this.#bots.get(client));
    this.#bots.delete(client);
  }

  handleEvent(client: ClientCore, event: ClientEvent, atMs: number): void {
    if (event.type === "correction") {
      for (const { measures } of this.#tallies) measures.correctionTiles.add(event.distanceTiles);
    } else if (event.type === "pickup") {
      const { player } = client;
      const { item, generation, outcome } = event;
      const reached = hasJustReached(player, event);
      const tick = player.tickAt(client.matchMs(atMs));
      const report = { avatar: player.avatar, item, generation, outcome, tick, atMs, delayMs: 0, proxy: 0 };
      for (const { pickups } of this.#tallies) pickups.report(report, reached);
    }
  }

  /** Call it a few times a second. */
  look(): void {
    const nowMs = performance.now();
    for (const [client, watched] of this.#bots) this.#lookAt(client, watched, nowMs);
    for (const { measures } of this.#tallies) measures.turns.expire(nowMs);
    this.#lookedMs = nowMs;
  }

  figures(): BotFigures {
    return this.#tallies.map(({ id, measures, pickups }) => [
      id,
      { ...measures.metrics(), ...pickups.metrics(), botSeconds: measures.playerSeconds },
    ]);
  }

  #removeView(watched: Watched | undefined): void {
    if (watched?.avatar !== undefined) for (const { measures } of this.#tallies) measures.turns.remove(watched.avatar);
  }

  #lookAt(client: ClientCore, watched: Watched, nowMs: number): void {
    const { player } = client;
    if (!client.playing || !player.self) {
      this.#removeView(watched);
      return;
    }
    const matchMs = client.matchMs(nowMs);
    const { track } = player.self;
    const at = { x: 0.5, y: 0.5 };
    track.locate(Math.floor(matchMs / this.#game.tickMs), at);
    const hasAuthority = player.hasAuthority(matchMs);
    for (const { measures } of this.#tallies) {
      measures.turns.place(player.avatar, watched.proxy, at, track.newest.life);
      measures.playerSeconds += (nowMs - this.#lookedMs) / 1000;
      if (hasAuthority !== (watched.hadAuthority ?? hasAuthority)) measures.counts.authorityFlips++;
      if (!isAlive(track.newest.life)) continue;
      measures.clientAuthority.add(hasAuthority ? 1 : 0);
      measures.inWall.add(this.#game.walls.fits(at.x, at.y) ? 0 : 1);
    }
    watched.avatar = player.avatar;
    watched.hadAuthority = hasAuthority;
  }
}
