import { type Case, type FromMatch, type JournalTable, MATCH, type Room, struct, uint } from "@nearfield/protocol";
import { type Game, SETTLE_CAP_MS } from "@nearfield/rules";

/** At the start of a round nothing can be taken until everyone is back at a spawn place. */
const OPENING_MS = 600;
/** How long a server that has just taken over gives the proxies to come back and repeat their claims. */
const REPLAY_MS = 2000;

type Dates = Pick<RoundKeeper, "number" | "opensTick" | "endTick">;

/** The round as a server knows it, and its word to the match room that the round's results are all in. */
export class RoundKeeper {
  number = 0;
  opensTick = 0;
  endTick = 0;
  private tallied = 0;
  private readonly game: Game;
  private readonly room: Room;
  private readonly table: JournalTable<Dates>;

  constructor(game: Game, room: Room) {
    this.game = game;
    this.room = room;
    this.table = room.journal.table("round", struct({ number: uint, opensTick: uint, endTick: uint }));
    Object.assign(this, this.table.saved()[0]?.[1]);
  }

  isOpen(tick: number): boolean {
    return tick >= this.opensTick && tick <= this.endTick;
  }

  /** Returns whether it is a new round. */
  follow({ round, endTick }: Case<FromMatch, "round">, tick: number): boolean {
    if (round === this.number) return false;
    Object.assign(this, { number: round, endTick, opensTick: tick + this.game.ticks(OPENING_MS) });
    this.table.note("", () => this);
    return true;
  }

  settle(tick: number, startTick: number): void {
    const { game, number } = this;
    if (this.tallied === number || tick < this.endTick + game.ticks(SETTLE_CAP_MS)) return;
    if (this.room.journal.kept && tick < startTick + game.ticks(REPLAY_MS)) return;
    this.tallied = number;
    this.room.durable.send(MATCH, { type: "tallied", round: number });
  }
}
