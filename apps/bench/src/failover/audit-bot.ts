import type { Behaviour } from "@nearfield/bots";
import type { ClientCore, ClientEvent } from "@nearfield/client-core";
import type { Crowd, Member } from "@nearfield/crowd/crowd";
import type { ClientToProxy } from "@nearfield/protocol";
import { distance, type Game, kindOf, ownerAt } from "@nearfield/rules";
import type { Ledger } from "./ledger.ts";

const THINK_MS = 200;
const MEAN_TURN_MS = 1500;
const NEAR_TILES = 10;

export interface Claim {
  /** The region server that must answer. */
  readonly server: number;
  readonly madeMs: number;
}

export type Observation =
  | { readonly type: "answer"; readonly claim: Claim; readonly won: boolean }
  /** A turn of its own, or one of another player's that has reached it. `turn` names avatar and record. */
  | { readonly type: "turned"; readonly turn: string; readonly server: number }
  | { readonly type: "saw"; readonly turn: string }
  /** `board` is the match room's answer to a request. */
  | { readonly type: "joined" | "board" };

export type Hear = (auditBot: AuditBot, observation: Observation) => void;

export class AuditBot {
  readonly name: string;
  /** By item: those that wait for their server's answer, whether or not the player has been told "yours". */
  readonly claims = new Map<number, Claim>();
  gathering = false;
  /** By the match room's last board. */
  boardScore: number | undefined;
  readonly bot: Member;
  private readonly game: Game;
  private readonly ledger: Ledger;
  private readonly hear: Hear;

  constructor(crowd: Crowd, index: number, ledger: Ledger, hear: Hear) {
    const { game } = crowd;
    this.name = `Auditor ${index}`;
    this.game = game;
    this.ledger = ledger;
    this.hear = hear;
    this.bot = crowd.addBot({
      index,
      behaviour: this.gatherer,
      join: { name: this.name },
      onEvent: (event, nowMs) => this.handle(event, nowMs),
      afterPoll: () => this.noteGrants(),
    });
    this.client.probe = {
      sent: ({ seq, x, y }) =>
        hear(this, { type: "turned", turn: `${this.client.player.avatar} ${seq}`, server: ownerAt(game, x, y) }),
      saw: (avatar, { seq }) => hear(this, { type: "saw", turn: `${avatar} ${seq}` }),
    };
  }

  get client(): ClientCore {
    return this.bot.client;
  }

  /** It has stopped walking, and waits for no answer. */
  get idle(): boolean {
    return this.client.playing && !this.client.player.walker?.route && this.claims.size === 0;
  }

  /** Keeps back what it says about items, as a stalled line would. The function returned sends it all, in order. */
  holdClaims(): () => void {
    const held: ClientToProxy[] = [];
    const send = this.client.intercept((message) =>
      message.type === "claim" || message.type === "release" ? void held.push(message) : message,
    );
    return () => {
      this.client.intercept((message) => message);
      for (const message of held) send(message);
    };
  }

  /** The grant of a leased pickup raises no event, since the player was told long before. */
  private noteGrants(): void {
    for (const item of this.claims.keys()) if (!this.client.player.pickups.pending.has(item)) this.answer(item, true);
  }

  /** Heads for prizes nearby, picked at random so that the players stay spread over all the servers. */
  private readonly gatherer: Behaviour = ({ game, controls, random }) => {
    return ({ self, standings, nowMs }) => {
      this.ledger.show(this.name, self.score);
      if (!this.gathering) controls.steer(undefined, nowMs);
      else if (self.route.length === 0 || random() < THINK_MS / MEAN_TURN_MS) {
        const prizes = game.items.filter(
          (spot, item) => kindOf(game, spot).points > 0 && standings.flags[item] !== self.avatar.team,
        );
        const near = prizes.filter((prize) => distance(prize, self.avatar) < NEAR_TILES);
        const choices = near.length > 0 ? near : prizes;
        const prize = choices[Math.floor(random() * choices.length)];
        if (prize) controls.walkTo(prize.x, prize.y, nowMs);
      }
      return THINK_MS;
    };
  };

  private handle(event: ClientEvent, nowMs: number): void {
    if (event.type === "joined") this.hear(this, event);
    else if (event.type === "board") {
      this.boardScore = event.board.rows.find(({ id }) => id === this.client.player.avatar)?.score;
      this.hear(this, event);
    } else if (event.type === "pickup") {
      const { item, outcome, x, y } = event;
      const find = { ...event, points: kindOf(this.game, event).points };
      if (outcome === "confirmed") this.ledger.confirm(this.name, find);
      else if (outcome === "revoked") this.ledger.revoke(this.name, find);
      if (outcome === "lost" || outcome === "revoked") this.answer(item, false);
      else if (!this.claims.has(item)) this.claims.set(item, { server: ownerAt(this.game, x, y), madeMs: nowMs });
    }
  }

  private answer(item: number, won: boolean): void {
    const claim = this.claims.get(item);
    this.claims.delete(item);
    if (claim) this.hear(this, { type: "answer", claim, won });
  }
}
