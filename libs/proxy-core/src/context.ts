import { MatchClock, Outbox } from "@nearfield/protocol";
import { type Authority, authorityOf, type Blame, type Game } from "@nearfield/rules";
import { Holdings } from "./holdings.ts";
import { Peers } from "./peers.ts";
import { Stalls } from "./stalls.ts";
import { Subscriptions } from "./subscriptions.ts";
import { Trust } from "./trust.ts";
import { Uplinks } from "./uplinks.ts";
import { Views } from "./views.ts";

/** Room for a client whose clock runs ahead. */
const AHEAD_MS = 200;

/** What one proxy holds and whom it talks to, and the time of the call in hand. */
export class Context {
  readonly game: Game;
  readonly index: number;
  readonly outbox = new Outbox();
  readonly clock = new MatchClock();
  readonly uplinks: Uplinks;
  readonly holdings: Holdings;
  readonly subscriptions: Subscriptions;
  readonly views: Views;
  readonly peers: Peers;

  readonly stalls = new Stalls();
  readonly trust = new Trust();

  authority: Authority;
  blames: readonly Blame[] = [];
  /** The last in which a hit counts, as far as the match room has said. */
  endTick = 0;
  nowMs = 0;
  /** How many of its clients' records have taken each path. */
  fastRecords = 0;
  slowRecords = 0;

  constructor(game: Game, index: number, onPeerDoubt: () => void) {
    this.game = game;
    this.index = index;

    this.authority = authorityOf(game, game.settings.mode, game.settings.authority);
    this.uplinks = new Uplinks(this.outbox, game.settings.topology === "replicated");
    this.holdings = new Holdings(game, index);
    this.subscriptions = new Subscriptions(game, this.uplinks);
    this.views = new Views(game, this.holdings, this.subscriptions);
    this.peers = new Peers(index, this.outbox, onPeerDoubt);
  }

  /** The tick that has begun. */
  get tick(): number {
    return Math.floor(this.clock.matchMs(this.nowMs) / this.game.tickMs);
  }

  /** The last tick at which it is known where an avatar stood, if its records take `delayMs` to come. */
  heardTick(delayMs: number): number {
    return Math.floor((this.clock.matchMs(this.nowMs) - delayMs) / this.game.tickMs) + 1;
  }

  /** The last with which a client may stamp anything now. */
  get latestTick(): number {
    return this.tick + this.game.ticks(AHEAD_MS);
  }
}
