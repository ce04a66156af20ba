import { setTimeout as sleep } from "node:timers/promises";
import { openSocket } from "@nearfield/client";
import type { ClientCore } from "@nearfield/client-core";
import { Intake } from "@nearfield/runtime";
import { BotWatch } from "./bot-watch.ts";
import { Crowd, type CrowdOptions, type Member } from "./crowd.ts";
import type { CrowdLimit } from "./crowd-limit.ts";

const REVIEW_MS = 250;
const LOOK_MS = 100;
const JOINS_PER_REVIEW = 50;
const REPLACE_MS = 2000;

export interface PopulationOptions extends CrowdOptions {
  readonly players: number;
  /** The number is of bots alone, and none leaves for a person. */
  readonly besidePeople?: boolean;
  /** No bot is added while this many are not in play. */
  readonly waitingLimit?: number | undefined;
  /** Without one, bots that are refused for lack of CPU keep asking. */
  readonly limit?: CrowdLimit;
  /** Called at each return too. */
  onJoined?(client: ClientCore, sinceStartMs: number): void;
}

/** Keeps a world at a number of players: a crowd fills it, and its bots leave as people come. */
export class Population {
  /** People included. It decides which bot leaves. */
  teamSizes: number[] = [];
  readonly crowd: Crowd;
  readonly watch: BotWatch;
  readonly #options: PopulationOptions;
  /** In order of index. */
  readonly #bots: Member[] = [];
  /** Once people have taken every place, this spectator is how the crowd learns that they have left. */
  #spectator: Member | undefined;
  /** The world has sent them away, so others take their places. */
  readonly #replaceable = new WeakSet<Member>();
  #people = 0;
  #outdated = false;

  private constructor(crowd: Crowd, options: PopulationOptions) {
    this.crowd = crowd;
    this.watch = new BotWatch(crowd.game);
    this.#options = options;
  }

  static async open(options: PopulationOptions): Promise<Population> {
    const { open = openSocket } = options;
    const intake = new Intake();
    const crowd = await Crowd.open({ ...options, open: async (endpoint) => intake.limit(await open(endpoint)) });
    return new Population(crowd, options);
  }

  get playing(): Member[] {
    return this.#bots.filter(({ client }) => client.playing);
  }

  /** Resolves on the signal, or when the world has begun another run, for which the crowd's game is of no use. */
  async run(signal?: AbortSignal): Promise<void> {
    const looking = setInterval(() => this.watch.look(), LOOK_MS);
    for (; !this.#outdated && !signal?.aborted; await sleep(REVIEW_MS)) this.#resize();
    clearInterval(looking);
    if (this.#outdated) this.crowd.leave();
  }

  #resize(): void {
    const { players, besidePeople, waitingLimit = Number.POSITIVE_INFINITY } = this.#options;
    this.#people = this.crowd.members.find(({ client }) => client.playing)?.client.standings?.people ?? this.#people;
    this.#removeAll((bot) => this.#replaceable.has(bot));
    // A full world would refuse the very person whose coming makes a bot leave, so bots keep one place free.
    const places = Math.min(players, this.crowd.game.settings.maxPlayers - 1);
    const wanted = this.#withinLimit(besidePeople ? players : Math.max(0, places - this.#people));
    while (this.#bots.length > wanted) this.#removeFromLargestTeam();
    const joins = Math.min(JOINS_PER_REVIEW, waitingLimit - (this.#bots.length - this.playing.length));
    for (let added = 0; this.#bots.length < wanted && added < joins; added++) this.#addBot();
    if (wanted === 0 && !this.#spectator) {
      this.#spectator = this.#follow(this.crowd.addSpectator("Lookout"));
    } else if (this.#spectator && (wanted > 0 || this.#replaceable.has(this.#spectator))) {
      this.crowd.remove(this.#spectator);
      this.#spectator = undefined;
    }
  }

  /** Bots that were refused give up, and the limit then says how many there may be. */
  #withinLimit(asked: number): number {
    const { limit } = this.#options;
    if (!limit) return asked;
    const refused = this.#bots.some(({ session }) => session.status === "busy");
    if (refused) this.#removeAll(({ session }) => ["busy", "connecting"].includes(session.status));
    return limit.review({ asked, bots: this.#bots.length, people: this.#people, refused }, performance.now());
  }

  #addBot(): void {
    const gap = this.#bots.findIndex((bot, place) => bot.index !== place);
    const index = gap < 0 ? this.#bots.length : gap;
    const startMs = performance.now();
    const bot: Member = this.crowd.addBot({
      index,
      onConnect: (proxy) => this.watch.attach(bot.client, proxy),
      onEvent: (event, nowMs) => {
        if (event.type === "joined") this.#options.onJoined?.(bot.client, nowMs - startMs);
        else if (event.type === "refused") this.#options.onFailure?.(`refused: ${event.reason}`);
        this.watch.handleEvent(bot.client, event, nowMs);
      },
    });
    this.#bots.splice(index, 0, this.#follow(bot));
  }

  #follow(member: Member): Member {
    void member.session.ended.then((ending) => {
      this.#outdated ||= ending === "outdated";
      // A ban on this machine's address would otherwise have the whole crowd ask for tickets four times a second.
      setTimeout(() => this.#replaceable.add(member), ending === "removed" ? 0 : REPLACE_MS);
    });
    return member;
  }

  #removeFromLargestTeam(): void {
    const teamOf = ({ client }: Member): number => client.player.self?.profile.team ?? 0;
    const sizeOf = (bot: Member): number => this.teamSizes[teamOf(bot)] ?? 0;
    const leaver = this.#bots.reduce((chosen, bot) => (sizeOf(bot) >= sizeOf(chosen) ? bot : chosen));
    this.teamSizes[teamOf(leaver)] = sizeOf(leaver) - 1;
    this.#removeAll((bot) => bot === leaver);
  }

  #removeAll(leaves: (bot: Member) => boolean): void {
    for (const bot of this.#bots.filter(leaves)) {
      this.#bots.splice(this.#bots.indexOf(bot), 1);
      this.crowd.remove(bot);
      this.watch.detach(bot.client);
    }
  }
}
