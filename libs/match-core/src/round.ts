import { bool, byte, int, list, optional, struct, uint, type ValueOf } from "@nearfield/protocol";
import { type Game, HELD_LIMIT, isHeld, kindOf, SETTLE_CAP_MS } from "@nearfield/rules";
import { MAX_TEAMS } from "@nearfield/world";

/** The result waits for the last ticks to be settled and reported, so that it never changes once it is shown. */
const TALLY_MS = 3 * SETTLE_CAP_MS;
/** How much longer it waits for a server that is being replaced. */
const PATIENCE_MS = 10_000;

export const savedRound = struct({
  number: uint,
  endTick: uint,
  nextRoundTick: uint,
  payTick: uint,
  whistled: bool,
  over: bool,
  scores: list(int, MAX_TEAMS),
  holders: list(optional(byte), HELD_LIMIT),
  generations: list(uint, HELD_LIMIT),
  tallied: list(uint, 64),
});
export type SavedRound = ValueOf<typeof savedRound>;

/** One match: its clock, who has the held items, and the team scores. */
export class Round {
  readonly number: number;
  readonly endTick: number;
  /** Set once it is over. */
  nextRoundTick = 0;
  readonly scores: number[];
  readonly holders: (number | undefined)[];
  /** For each held item, the latest that was reported taken. Replicas' reports can overtake each other. */
  readonly generations: number[];
  /** The servers whose results are all in. */
  readonly tallied: number[] = [];
  /** Its time is up, and only the last points are still to be heard of. */
  whistled = false;
  over = false;
  payTick: number;
  private readonly game: Game;
  private waitingSinceTick: number | undefined;

  constructor(game: Game, number: number, tick: number) {
    const { teamScoring } = game.rules;
    const { teams, startScore, matchSeconds } = game.settings;
    this.game = game;
    this.number = number;
    this.endTick = tick + game.ticks(matchSeconds * 1000);
    this.scores = teamScoring ? Array.from({ length: teams }, () => startScore) : [];
    this.holders = game.items.filter((spot) => isHeld(kindOf(game, spot))).map(() => undefined);
    this.generations = this.holders.map(() => 0);
    this.payTick = teamScoring ? tick + game.ticks(teamScoring.holdMs) : this.endTick + 1;
  }

  /** Whether something that a server reports of round `number` still changes the score. */
  counts(number: number): boolean {
    return number === this.number && !this.over;
  }

  handleCapture(item: number, generation: number, team: number): void {
    if (generation < (this.generations[item] ?? 0)) return;
    this.generations[item] = generation;
    this.holders[item] = team;
  }

  handleKill(killerTeam: number, victimTeam: number): void {
    const { perKill = 0, perDeath = 0 } = this.game.rules.teamScoring ?? {};
    this.award(killerTeam, perKill);
    this.award(victimTeam, perDeath);
  }

  /** While no server's word can get here, the result's patience does not run. */
  keepWaiting(): void {
    this.waitingSinceTick = undefined;
  }

  /** Returns whether anything changed. */
  advance(tick: number, servers: () => readonly number[]): boolean {
    const { holdMs = 0, perHold = 0 } = this.game.rules.teamScoring ?? {};
    let changed = false;
    for (; this.payTick <= Math.min(tick, this.endTick); this.payTick += this.game.ticks(holdMs)) {
      for (const team of this.holders) {
        if (team !== undefined) this.award(team, perHold);
        changed ||= team !== undefined;
      }
    }
    const { game } = this;
    if (this.over || tick < this.endTick + game.ticks(TALLY_MS)) return changed;
    this.waitingSinceTick ??= tick;
    const complete = servers().every((server) => this.tallied.includes(server));
    if (!complete && tick < this.waitingSinceTick + game.ticks(PATIENCE_MS)) return changed;
    this.over = true;
    this.nextRoundTick = tick + game.ticks(game.settings.resultSeconds * 1000);
    return true;
  }

  private award(team: number, points: number): void {
    const score = this.scores[team];
    if (score !== undefined) this.scores[team] = score + points;
  }
}
