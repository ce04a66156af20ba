import { DEATH_TEAM_POINTS, FLAG_PERIOD_MS, FLAG_TEAM_POINTS, type Game, SETTLE_CAP_MS } from "@nearfield/rules";

/** The result waits for the last ticks to be settled and reported, so that it never changes once it is shown. */
const TALLY_MS = 3 * SETTLE_CAP_MS;

/** One match: its clock, flags and team scores. */
export class Round {
  readonly number: number;
  readonly endTick: number;
  readonly nextRoundTick: number;
  readonly scores: number[];
  readonly flags: (number | undefined)[];
  over = false;
  private readonly game: Game;
  private payTick: number;

  constructor(game: Game, number: number, tick: number) {
    const { rules, teams, startScore, matchSeconds, resultSeconds } = game.settings;
    this.game = game;
    this.number = number;
    this.endTick = tick + game.ticks(matchSeconds * 1000);
    this.nextRoundTick = this.endTick + game.ticks(TALLY_MS + resultSeconds * 1000);
    this.scores = rules === "battle" ? Array.from({ length: teams }, () => startScore) : [];
    this.flags = rules === "battle" ? game.map.flags.map(() => undefined) : [];
    this.payTick = tick + game.ticks(FLAG_PERIOD_MS);
  }

  /** Whether something that a server reports of round `number` still changes the score. */
  counts(number: number): boolean {
    return number === this.number && !this.over;
  }

  handleDeath(team: number): void {
    this.award(team, DEATH_TEAM_POINTS);
  }

  /** Returns whether anything changed. */
  advance(tick: number): boolean {
    let changed = false;
    for (; this.payTick <= Math.min(tick, this.endTick); this.payTick += this.game.ticks(FLAG_PERIOD_MS)) {
      for (const team of this.flags) {
        if (team !== undefined) this.award(team, FLAG_TEAM_POINTS);
        changed ||= team !== undefined;
      }
    }
    const ending = !this.over && tick >= this.endTick + this.game.ticks(TALLY_MS);
    this.over ||= ending;
    return changed || ending;
  }

  private award(team: number, points: number): void {
    const score = this.scores[team];
    if (score !== undefined) this.scores[team] = score + points;
  }
}
