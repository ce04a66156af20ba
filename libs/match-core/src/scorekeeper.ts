import type { Board, BoardRow, Case, FromMatch, Letter, Shelf, Standings } from "@nearfield/protocol";
import { ITEMS, KILL_POINTS } from "@nearfield/rules";
import { boardFor, leadingRows } from "./board.ts";
import type { Context } from "./context.ts";
import type { Player } from "./roster.ts";
import { Round, type SavedRound, savedRound } from "./round.ts";

/** Rounds, one after another, and what the servers' results add up to in each. */
export class Scorekeeper {
  private readonly context: Context;
  private readonly shelf: Shelf<SavedRound>;
  private round: Round;
  private leading: { readonly revision: number; readonly rows: readonly BoardRow[] } | undefined;

  constructor(context: Context, firstRound: number, tick: number) {
    this.context = context;
    this.shelf = context.room.journal.shelf("round", savedRound);
    this.round = Object.assign(new Round(context.game, firstRound, tick), this.shelf.saved()[0]?.[1]);
    this.save();
  }

  get standings(): Standings {
    const { number: round, over, endTick, nextRoundTick, scores, flags } = this.round;
    let people = 0;
    let bots = 0;
    for (const { seat, profile } of this.context.roster.players.values()) {
      if (seat && profile.bot) bots++;
      else if (seat) people++;
    }
    return {
      round,
      over,
      endTick: over ? nextRoundTick : endTick,
      people,
      bots,
      scores: [...scores],
      flags: [...flags],
    };
  }

  get roundMessage(): FromMatch {
    return { type: "round", round: this.round.number, endTick: this.round.endTick };
  }

  boardFor(asker: Player | undefined): Board {
    const { revision, roster } = this.context;
    if (this.leading?.revision !== revision) this.leading = { revision, rows: leadingRows(roster.players.values()) };
    return boardFor(this.leading.rows, asker);
  }

  handleResult(server: number, result: Case<Letter, "took" | "killed" | "tallied">): void {
    const { round, context } = this;
    const { players } = context.roster;
    if (!round.counts(result.round)) return;
    this.save();
    if (result.type === "tallied") {
      if (!round.tallied.includes(server)) round.tallied.push(server);
    } else if (result.type === "took") {
      const kind = context.game.items[result.item]?.kind;
      if (kind) this.award(players.get(result.avatar), ITEMS[kind].points);
      if (kind !== "flag") return;
      round.handleCapture(result.item, result.generation, result.team);
      context.changed(0);
    } else {
      const killer = players.get(result.killer);
      const victim = players.get(result.victim);
      if (killer) killer.kills++;
      if (victim) victim.deaths++;
      this.award(killer, KILL_POINTS);
      this.award(victim, 0);
      round.handleDeath(result.team);
      context.changed();
    }
  }

  /** The last replica has gone, and with it all that was known of the items. */
  freeFlags(): void {
    this.round.flags.fill(undefined);
    this.round.generations.fill(0);
    this.context.changed(0);
  }

  advance(tick: number, servers: () => readonly number[]): void {
    const { context, round } = this;
    if (context.room.journal.stalled) round.keepWaiting();
    const due = round.over && tick >= round.nextRoundTick;
    if (!due && !round.advance(tick, servers)) return;
    this.save();
    context.changed(0);
    if (!due) return;
    this.round = new Round(context.game, round.number + 1, tick);
    for (const player of context.roster.players.values()) {
      player.kills = player.deaths = 0;
      this.award(player, -player.score);
    }
    context.broadcast(context.serverRole, this.roundMessage);
  }

  private award(player: Player | undefined, points: number): void {
    if (!player) return;
    const { context } = this;
    const { seat, avatar } = player;
    context.revision++;
    context.roster.save(player);
    player.score += points;
    if (seat && points !== 0) context.announce(seat.proxy, { type: "score", avatar, score: player.score });
  }

  private save(): void {
    this.shelf.note("", () => this.round);
  }
}
