import { kindOf, weaponOf } from "@nearfield/rules";
import type { ServerEvent } from "@nearfield/server-core";
import type { Stage } from "../stage.ts";
import type { Checker, Findings, Invariant } from "./invariant.ts";

/** The match room pays for flags when it next wakes, so a change this near a payment may fall on either side. */
const PAY_SLACK_MS = 500;

interface Flag {
  /** By the servers' events. */
  holder: number | undefined;
  /** When a server last gave it away, or the match room last had not heard of that. */
  unsettledMs: number;
}

/** What one round's events add up to. */
class Ledger {
  readonly round: number;
  readonly points = new Map<number, number>();
  readonly flags: Flag[];
  /** A team's score is known only within bounds, since a flag that is changing hands may pay either holder. */
  readonly teams: { least: number; most: number }[];
  private readonly endMs: number;
  private readonly periodMs: number;
  private readonly perHold: number;
  private payMs: number;

  constructor({ game, match }: Stage) {
    const { round, endTick, flags, scores } = match.core.standings;
    const { startScore, matchSeconds } = game.settings;
    this.round = round;
    this.flags = flags.map(() => ({ holder: undefined, unsettledMs: Number.NEGATIVE_INFINITY }));
    this.teams = scores.map(() => ({ least: startScore, most: startScore }));
    this.endMs = endTick * game.tickMs;
    const { holdMs = Number.POSITIVE_INFINITY, perHold = 0 } = game.rules.teamScoring ?? {};
    this.perHold = perHold;
    this.periodMs = game.ticks(holdMs) * game.tickMs;
    this.payMs = this.endMs - game.ticks(matchSeconds * 1000) * game.tickMs + this.periodMs;
  }

  awardPlayer(avatar: number, points: number): void {
    this.points.set(avatar, (this.points.get(avatar) ?? 0) + points);
  }

  awardTeam(team: number | undefined, points: number): void {
    const bounds = this.teams[team ?? -1];
    if (!bounds) return;
    bounds.least += points;
    bounds.most += points;
  }

  payFlags(matchMs: number): void {
    for (; this.payMs <= this.endMs + 1 && this.payMs + PAY_SLACK_MS <= matchMs; this.payMs += this.periodMs) {
      for (const { holder, unsettledMs } of this.flags) {
        if (unsettledMs < this.payMs - PAY_SLACK_MS) this.awardTeam(holder, this.perHold);
        else for (const bounds of this.teams) bounds.most += this.perHold;
      }
    }
  }
}

function compare(stage: Stage, ledger: Ledger, { suspect }: Findings): void {
  const { standings, players } = stage.match.core;
  for (const { avatar, score } of players.values()) {
    const due = ledger.points.get(avatar) ?? 0;
    if (score !== due) suspect(`avatar ${avatar}`, `has ${score} points, and its events add up to ${due}`);
  }
  for (const [index, flag] of ledger.flags.entries()) {
    if (standings.flags[index] === flag.holder) continue;
    flag.unsettledMs = stage.matchMs;
    suspect(`flag ${index}`, `is down for team ${standings.flags[index]}, and was taken by team ${flag.holder}`);
  }
  ledger.payFlags(stage.matchMs);
  for (const [team, { least, most }] of ledger.teams.entries()) {
    const score = standings.scores[team] as number;
    if (score < least || score > most) {
      suspect(`team ${team}`, `has ${score} points, and its events add up to between ${least} and ${most}`);
    }
  }
}

/** The match room's scores and flags are what the servers' events of this round add up to. */
export const scoresAddUp: Invariant = (stage, findings): Checker => {
  const teams = new Map<number, number>();
  let ledger = new Ledger(stage);
  const current = (): Ledger => {
    if (stage.match.core.standings.round !== ledger.round) ledger = new Ledger(stage);
    return ledger;
  };
  const award = (event: ServerEvent, times: number): void => {
    const { game } = stage;
    const { perKill = 0, perDeath = 0 } = game.rules.teamScoring ?? {};
    if (event.type === "hit") {
      const attacker = stage.match.core.players.get(event.attacker)?.profile;
      if (attacker) current().awardPlayer(event.attacker, times * weaponOf(game, attacker).points);
      if (!event.fatal) return;
      current().awardPlayer(event.attacker, times * game.rules.killPoints);
      current().awardTeam(teams.get(event.attacker), times * perKill);
      current().awardTeam(teams.get(event.victim), times * perDeath);
    } else if (event.type === "take") {
      const spot = game.items[event.item];
      if (spot) current().awardPlayer(event.avatar, times * kindOf(game, spot).points);
    }
  };
  return {
    handleServerEvent(_server, event) {
      award(event, 1);
      if (event.type !== "take") return;
      const flag = current().flags[event.item];
      if (flag) Object.assign(flag, { holder: teams.get(event.avatar), unsettledMs: stage.matchMs });
    },

    handleLostResult: (event) => award(event, -1),

    check({ owned }) {
      for (const { id, profile } of owned.values()) teams.set(id, profile.team);
      compare(stage, current(), findings);
    },
  };
};
