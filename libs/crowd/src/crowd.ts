/** Bots and spectators in a running world, over real sockets. Every load, benchmark and world runs its bots by this. */
import { randomUUID } from "node:crypto";
import { Bot, type BotOptions } from "@nearfield/bots";
import {
  type JoinOptions,
  joinWorld,
  type ProxyChoice,
  type SessionEnding,
  startingAt,
  type WorldSession,
} from "@nearfield/client";
import { ClientCore } from "@nearfield/client-core";
import { fetchListing, type WorldListing } from "@nearfield/control";
import { createGame } from "@nearfield/games";
import type { Core, Output } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";

/** Only proxies that the world itself started should be called by the direct route. */
export type CrowdOptions = Pick<JoinOptions, "worldUrl" | "route" | "code" | "log" | "open" | "onFailure">;

/** How one member connects, where that differs from the crowd. By default they are spread over the proxies. */
type MemberOptions = Pick<JoinOptions, "choose" | "open" | "onConnect">;

export interface NewBot extends MemberOptions, Pick<BotOptions, "behaviour" | "join" | "onEvent"> {
  /** Gives the bot its name, its random numbers and its first proxy. */
  readonly index: number;
  /** For changes in the client that raise no event. */
  readonly afterPoll?: (() => void) | undefined;
}

export interface Member {
  readonly index: number;
  readonly client: ClientCore;
  readonly session: WorldSession;
  /** Set once the session has ended. */
  ending?: SessionEnding;
}

export function onlyAt(proxy: number): ProxyChoice {
  return (proxies) => proxies.filter(({ id }) => id === proxy);
}

class ObservedBot extends Bot {
  afterPoll: NewBot["afterPoll"];

  override poll(nowMs: number): Output[] {
    const outputs = super.poll(nowMs);
    this.afterPoll?.();
    return outputs;
  }
}

/** It belongs to one run of the world. In the next, each session ends as "outdated". */
export class Crowd {
  readonly listing: WorldListing;
  readonly game: Game;
  readonly #options: CrowdOptions;
  readonly #members = new Set<Member>();

  private constructor(listing: WorldListing, options: CrowdOptions) {
    this.listing = listing;
    this.game = createGame(listing.spec);
    this.#options = options;
  }

  static async open(options: CrowdOptions): Promise<Crowd> {
    return new Crowd(await fetchListing(options.worldUrl), options);
  }

  /** In the order in which they were added. */
  get members(): Member[] {
    return [...this.#members];
  }

  addBot({ index, behaviour, join, onEvent, afterPoll, ...options }: NewBot): Member {
    const { seed } = this.game.settings;
    const bot = new ObservedBot(this.game, { key: randomUUID(), index, seed, behaviour, join, onEvent });
    bot.afterPoll = afterPoll;
    return this.#add(index, bot.client, bot, options);
  }

  addSpectator(name: string, options: MemberOptions = {}): Member {
    const request = { key: randomUUID(), name, bot: true, spectator: true } as const;
    const client = new ClientCore(this.game, request);
    return this.#add(0, client, client, options);
  }

  /** Gives its avatar up. */
  remove(member: Member): void {
    this.#members.delete(member);
    member.session.leave();
  }

  /** Hangs up, and its avatar waits. */
  disconnect(member: Member): void {
    this.#members.delete(member);
    member.session.stop();
  }

  leave(): void {
    for (const member of this.#members) this.remove(member);
  }

  #add(index: number, client: ClientCore, core: Core, options: MemberOptions): Member {
    const world = this.listing.id;
    const session = joinWorld({ ...this.#options, world, client, core, choose: startingAt(index), ...options });
    const member: Member = { index, client, session };
    void session.ended.then((ending) => {
      member.ending = ending;
    });
    this.#members.add(member);
    return member;
  }
}
