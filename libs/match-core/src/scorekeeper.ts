import type { Board, BoardRow, Case, DurableMessage, FromMatch, JournalTable, Standings } from "@nearfield/protocol";
import { isHeld, kindOf } from "@nearfield/rules";
import { boardFor, leadingRows, rowOf } from "./board.ts";
import type { Context } from "./context.ts";
import { Result } from "./result.ts";
import type { Player } from "./roster.ts";
import { Round, type SavedRound, savedRound } from "./round.ts";

/** Rounds, one after another, and what the servers' results add up to in each. */
export class Scorekeeper {
  private readonly context: Context;
  private readonly table: JournalTable<SavedRound>;
  private readonly result: Result;
  private round: Round;
  private leading: { readonly revision: number; readonly rows: readonly BoardRow[] } | undefined;

  constructor(context: Context, firstRound: number, tick: number) {
    this.context = context;
    this.table = context.room.journal.table("round", savedRound, { vital: true });
    this.result = new Result(context.room.journal);
    this.round = Object.assign(new Round(context.game, firstRound, tick), this.table.saved()[0]?.[1]);
    this.save();
  }

  get standings(): Standings {
    const { number: round, over, endTick, nextRoundTick, scores, holders } = this.round;
    let people = 0;
    let bots = 0;
    for (const { attachment, profile } of this.context.roster.players.values()) {
      if (attachment && profile.bot) bots++;
      else if (attachment) people++;
    }
    return {
      round,
      over,
      endTick: over ? nextRoundTick : endTick,
      people,
      bots,
      scores: [...scores],
      flags: [...holders],
    };
  }

  get roundMessage(): FromMatch {
    return { type: "round", round: this.round.number, endTick: this.round.endTick };
  }

  boardFor(asker: Player | undefined): Board {
    const { revision, roster } = this.context;
    const { whistled, over } = this.round;
    if (this.leading?.revision !== revision) {
      const rows = whistled ? this.result.rows.values() : roster.players.values().map(rowOf);
      this.leading = { revision, rows: leadingRows(rows) };
    }
    return boardFor(this.leading.rows, asker && (whistled ? this.result.rows.get(asker.avatar) : rowOf(asker)), over);
  }

  /** Call it before anyone comes or goes. */
  watchClock(): void {
    const { round, context } = this;
    if (round.whistled || context.tick <= round.endTick) return;
    round.whistled = true;
    this.save();
    for (const player of context.roster.players.values()) this.result.enter(rowOf(player));
  }

  handleResult(server: number, result: Case<DurableMessage, "took" | "scored" | "killed" | "tallied">): void {
    const { round, context } = this;
    if (!round.counts(result.round)) return;
    this.save();
    if (result.type === "tallied") {
      if (!round.tallied.includes(server)) round.tallied.push(server);
    } else if (result.type === "took") {
      const spot = context.game.items[result.item];
      const kind = spot && kindOf(context.game, spot);
      if (kind) this.credit(result.avatar, kind.points);
      if (!kind || !isHeld(kind)) return;
      round.handleCapture(result.item, result.generation, result.team);
      context.changed(0);
    } else if (result.type === "scored") {
      this.credit(result.avatar, result.points);
    } else {
      this.credit(result.killer, context.game.rules.killPoints, 1);
      this.credit(result.victim, 0, 0, 1);
      round.handleKill(result.killerTeam, result.team);
      context.changed();
    }
  }

  /** The last replica has gone, and with it all that was known of the items. */
  freeItems(): void {
    this.round.holders.fill(undefined);
    this.round.generations.fill(0);
    this.context.changed(0);
  }

  advance(servers: () => readonly number[]): void {
    const { context, round } = this;
    const { tick } = context;
    if (context.room.journal.stalled) round.keepWaiting();
    const due = round.over && tick >= round.nextRoundTick;
    if (!due && !round.advance(tick, servers)) return;
    this.save();
    context.changed(0);
    if (!due) return;
    this.round = new Round(context.game, round.number + 1, tick);
    this.result.clear();
    context.comebacks.clear();
    for (const { avatar, score, kills, deaths } of context.roster.players.values())
      this.credit(avatar, -score, -kills, -deaths);
    context.broadcast(context.serverRole, this.roundMessage);
  }

  private credit(avatar: number, score: number, kills = 0, deaths = 0): void {
    const { context } = this;
    const player = context.roster.players.get(avatar);
    context.revision++;
    this.result.credit(avatar, { score, kills, deaths });
    if (!player) return;
    context.roster.save(player);
    player.score += score;
    player.kills += kills;
    player.deaths += deaths;
    if (player.attachment && score !== 0)
      context.announce(player.attachment.proxy, { type: "score", avatar, score: player.score });
  }

  private save(): void {
    this.table.note("", () => this.round);
  }
}
