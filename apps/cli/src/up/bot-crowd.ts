import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Bot } from "@nearfield/bots";
import { ClientCore, type ClientEvent } from "@nearfield/client-core";
import {
  DATAGRAM_SOCKET_OPTIONS,
  datagramsOver,
  fetchListing,
  Intake,
  type ListedProxy,
  type Logger,
  Pump,
  relayPathOf,
} from "@nearfield/driver";
import { addressOf, type Core } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import { WebSocket } from "ws";
import type { BotWatch } from "./bot-watch.ts";

const REVIEW_MS = 250;
const JOINS_PER_REVIEW = 50;
const REJOIN_MS = 1000;

/** By the relay, the bots call no address that a proxy names. Only proxies that the world started are called directly. */
export type BotRoute = "direct" | "relay";

interface Visitor {
  readonly index: number;
  readonly client: ClientCore;
  readonly pump: Pump;
  dialling: boolean;
  dialledMs: number;
}

/** Keeps a world at a number of players: bots fill it, and leave as people come. They play over real WebSockets. */
export class BotCrowd {
  /** People included. It decides which bot leaves. */
  teamSizes: number[] = [];
  readonly #worldUrl: string;
  readonly #route: BotRoute;
  readonly #game: Game;
  readonly #players: number;
  readonly #watch: BotWatch;
  readonly #log: Logger;
  readonly #intake = new Intake();
  /** In order of index. */
  readonly #bots: Visitor[] = [];
  /** Once people have taken every place, this spectator is how the crowd learns that they have left. */
  #lookout: Visitor | undefined;
  /** The world refuses their keys from now on, so others take their places. */
  readonly #removed = new WeakSet<ClientCore>();
  #people = 0;

  constructor(worldUrl: string, game: Game, players: number, watch: BotWatch, log: Logger, route: BotRoute = "direct") {
    this.#route = route;
    this.#worldUrl = worldUrl;
    this.#game = game;
    this.#players = players;
    this.#watch = watch;
    this.#log = log;
  }

  get #visitors(): Visitor[] {
    return this.#lookout ? [...this.#bots, this.#lookout] : this.#bots;
  }

  async run(): Promise<never> {
    for (;;) {
      this.#resize();
      await this.#connectAbsent().catch((error: Error) => this.#log.warn({ err: error }, "could not list the proxies"));
      await sleep(REVIEW_MS);
    }
  }

  #resize(): void {
    this.#people = this.#visitors.find(({ client }) => client.playing)?.client.standings?.people ?? this.#people;
    for (const bot of this.#bots.filter(({ client }) => this.#removed.has(client))) {
      this.#bots.splice(this.#bots.indexOf(bot), 1);
      this.#dismiss(bot);
    }
    // A full world would refuse the very person whose coming makes a bot leave, so bots keep one place free.
    const places = Math.min(this.#players, this.#game.settings.maxPlayers - 1);
    const wanted = Math.max(0, places - this.#people);
    while (this.#bots.length > wanted) this.#dismissFromLargestTeam();
    for (let added = 0; this.#bots.length < wanted && added < JOINS_PER_REVIEW; added++) {
      const gap = this.#bots.findIndex((bot, place) => bot.index !== place);
      const index = gap < 0 ? this.#bots.length : gap;
      const onEvent = (event: ClientEvent, nowMs: number): void => {
        if (event.type === "refused" && event.reason === "removed") this.#removed.add(bot.client);
        this.#watch.handleEvent(bot.client, event, nowMs);
      };
      const bot: Bot = new Bot(this.#game, { key: randomUUID(), index, seed: this.#game.settings.seed, onEvent });
      this.#bots.splice(index, 0, this.#visitor(index, bot, bot.client));
    }
    if (wanted === 0 && !this.#lookout) {
      const request = { key: randomUUID(), name: "Lookout", className: "warrior", bot: true, spectator: true } as const;
      const client = new ClientCore(this.#game, request);
      this.#lookout = this.#visitor(0, client, client);
    } else if (wanted > 0 && this.#lookout) {
      this.#dismiss(this.#lookout);
      this.#lookout = undefined;
    }
  }

  #dismissFromLargestTeam(): void {
    const teamOf = ({ client }: Visitor): number => client.player.self?.profile.team ?? 0;
    const sizeOf = (bot: Visitor): number => this.teamSizes[teamOf(bot)] ?? 0;
    const leaver = this.#bots.reduce((chosen, bot) => (sizeOf(bot) >= sizeOf(chosen) ? bot : chosen));
    this.teamSizes[teamOf(leaver)] = sizeOf(leaver) - 1;
    this.#bots.splice(this.#bots.indexOf(leaver), 1);
    this.#dismiss(leaver);
  }

  #visitor(index: number, core: Core, client: ClientCore): Visitor {
    return { index, client, pump: new Pump(core, this.#log), dialling: false, dialledMs: Number.NEGATIVE_INFINITY };
  }

  async #connectAbsent(): Promise<void> {
    const absent = this.#visitors.filter(
      ({ pump, dialling, dialledMs }) =>
        pump.count("proxy") === 0 && !dialling && performance.now() - dialledMs > REJOIN_MS,
    );
    if (absent.length === 0) return;
    const { proxies } = await fetchListing(this.#worldUrl);
    for (const visitor of absent) {
      const proxy = proxies[visitor.index % proxies.length];
      if (proxy) void this.#connect(visitor, proxy);
    }
  }

  async #connect(visitor: Visitor, proxy: ListedProxy): Promise<void> {
    visitor.dialling = true;
    const url = (this.#route === "direct" && proxy.url) || this.#worldUrl + relayPathOf(proxy.id);
    const socket = new WebSocket(`${url}/ws`, { ...DATAGRAM_SOCKET_OPTIONS, handshakeTimeout: 5000 });
    const connection = this.#intake.limit(datagramsOver(socket));
    try {
      await once(socket, "open");
      if (this.#bots.includes(visitor)) this.#watch.attach(visitor.client, proxy.id);
      visitor.pump.attach(addressOf("proxy", proxy.id), connection);
    } catch (error) {
      this.#log.info({ proxy: proxy.id, reason: (error as Error).message }, "a bot could not connect");
    }
    visitor.dialling = false;
    visitor.dialledMs = performance.now();
  }

  #dismiss({ pump, client }: Visitor): void {
    pump.act((nowMs) => client.leave(nowMs));
    pump.stop();
    this.#watch.detach(client);
  }
}
