import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Bot } from "@nearfield/bots";
import { type JoinOptions, joinWorld, openSocket, type Stay, startingAt } from "@nearfield/client";
import { ClientCore, type ClientEvent } from "@nearfield/client-core";
import type { Core } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import { Intake } from "@nearfield/runtime";
import type { BotWatch } from "./bot-watch.ts";
import type { CrowdLimit } from "./crowd-limit.ts";

const REVIEW_MS = 250;
const JOINS_PER_REVIEW = 50;
const REPLACE_MS = 2000;

/** Only proxies that the world itself started should be called by the direct route. */
export interface CrowdOptions
  extends Pick<JoinOptions, "worldUrl" | "world" | "route" | "code" | "log" | "open" | "onFailure"> {
  /** The number is of bots alone, and none leaves for a person. */
  readonly besidePeople?: boolean;
  /** No bot is added while this many are not in play. */
  readonly waitingLimit?: number | undefined;
  /** Without one, bots that are refused for lack of CPU keep asking. */
  readonly limit?: CrowdLimit;
  /** Called at each return too. */
  onJoined?(client: ClientCore, sinceStartMs: number): void;
}

interface Visitor {
  readonly index: number;
  readonly client: ClientCore;
  readonly stay: Stay;
}

/** Keeps a world at a number of players: bots fill it, and leave as people come. They play over real sockets. */
export class BotCrowd {
  /** People included. It decides which bot leaves. */
  teamSizes: number[] = [];
  readonly #options: CrowdOptions;
  readonly #game: Game;
  readonly #players: number;
  readonly #watch: BotWatch;
  readonly #intake = new Intake();
  /** In order of index. */
  readonly #bots: Visitor[] = [];
  /** Once people have taken every place, this spectator is how the crowd learns that they have left. */
  #lookout: Visitor | undefined;
  /** The world has sent them away, so others take their places. */
  readonly #ended = new WeakSet<ClientCore>();
  #people = 0;
  #outdated = false;

  constructor(game: Game, players: number, watch: BotWatch, options: CrowdOptions) {
    this.#game = game;
    this.#players = players;
    this.#watch = watch;
    this.#options = options;
  }

  get #visitors(): Visitor[] {
    return this.#lookout ? [...this.#bots, this.#lookout] : this.#bots;
  }

  get playing(): Visitor[] {
    return this.#bots.filter(({ client }) => client.playing);
  }

  /** Resolves on the signal, or when the world has begun another run, for which the crowd's game is of no use. */
  async run(signal?: AbortSignal): Promise<void> {
    for (; !this.#outdated && !signal?.aborted; await sleep(REVIEW_MS)) this.#resize();
    if (this.#outdated) this.leave();
  }

  leave(): void {
    for (const visitor of this.#visitors) this.#dismiss(visitor);
  }

  #resize(): void {
    this.#people = this.#visitors.find(({ client }) => client.playing)?.client.standings?.people ?? this.#people;
    for (const bot of this.#bots.filter(({ client }) => this.#ended.has(client))) {
      this.#bots.splice(this.#bots.indexOf(bot), 1);
      this.#dismiss(bot);
    }
    // A full world would refuse the very person whose coming makes a bot leave, so bots keep one place free.
    const places = Math.min(this.#players, this.#game.settings.maxPlayers - 1);
    const asked = this.#options.besidePeople ? this.#players : Math.max(0, places - this.#people);
    const wanted = this.#withinLimit(asked);
    while (this.#bots.length > wanted) this.#dismissFromLargestTeam();
    const { waitingLimit = Number.POSITIVE_INFINITY } = this.#options;
    const joins = Math.min(JOINS_PER_REVIEW, waitingLimit - (this.#bots.length - this.playing.length));
    for (let added = 0; this.#bots.length < wanted && added < joins; added++) {
      const gap = this.#bots.findIndex((bot, place) => bot.index !== place);
      const index = gap < 0 ? this.#bots.length : gap;
      const startMs = performance.now();
      const onEvent = (event: ClientEvent, nowMs: number): void => {
        if (event.type === "joined") this.#options.onJoined?.(bot.client, nowMs - startMs);
        else if (event.type === "refused") this.#options.onFailure?.(`refused: ${event.reason}`);
        this.#watch.handleEvent(bot.client, event, nowMs);
      };
      const bot: Bot = new Bot(this.#game, { key: randomUUID(), index, seed: this.#game.settings.seed, onEvent });
      this.#bots.splice(index, 0, this.#visitor(index, bot, bot.client));
    }
    if (wanted === 0 && !this.#lookout) {
      const request = { key: randomUUID(), name: "Lookout", className: "warrior", bot: true, spectator: true } as const;
      const client = new ClientCore(this.#game, request);
      this.#lookout = this.#visitor(0, client, client);
    } else if (this.#lookout && (wanted > 0 || this.#ended.has(this.#lookout.client))) {
      this.#dismiss(this.#lookout);
      this.#lookout = undefined;
    }
  }

  /** Bots that were refused give up, and the limit then says how many there may be. */
  #withinLimit(asked: number): number {
    const { limit } = this.#options;
    if (!limit) return asked;
    const refused = this.#bots.some(({ stay }) => stay.status === "busy");
    for (const bot of this.#bots.filter(({ stay }) => refused && ["busy", "connecting"].includes(stay.status))) {
      this.#bots.splice(this.#bots.indexOf(bot), 1);
      this.#dismiss(bot);
    }
    return limit.review({ asked, bots: this.#bots.length, people: this.#people, refused }, performance.now());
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
    const stay = joinWorld({
      ...{ ...this.#options, client, core },
      choose: startingAt(index),
      open: async (door) => this.#intake.limit(await (this.#options.open ?? openSocket)(door)),
      onConnect: (proxy) => core === client || this.#watch.attach(client, proxy),
    });
    void stay.ended.then((ending) => {
      this.#outdated ||= ending === "outdated";
      // A ban on this machine's address would otherwise have the whole crowd ask for tickets four times a second.
      setTimeout(() => this.#ended.add(client), ending === "removed" ? 0 : REPLACE_MS);
    });
    return { index, client, stay };
  }

  #dismiss({ stay, client }: Visitor): void {
    stay.leave();
    this.#watch.detach(client);
  }
}
