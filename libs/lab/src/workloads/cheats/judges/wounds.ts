import { type Attack, attackKey, Flight, type Game, ownerAt, SETTLE_CAP_MS, type Track } from "@nearfield/rules";
import type { Evidence, Trial } from "../trial.ts";

/** By then an arrow's verdicts, its audit and the corrections of those in its way have all been settled. */
const FINAL_AFTER_MS = 1000;
/** An arrow that passes this far outside an avatar is no near miss that a correction could explain. */
const WIDE_TILES = 1;

const ESCAPED = "escaped an arrow";
const PASSED_ON = "left an arrow to a player behind it";

function nameOf(attacker: number, id: number): string {
  return `attack ${id} of avatar ${attacker}`;
}

interface Outcome {
  stood: boolean;
  victim: number | undefined;
  /** `heardUntilMs` at the moment of the hit. */
  heardUntilMs?: readonly number[];
}

/** The first tick at which an arrow comes within `spareTiles` of hitting whoever walked `track`. */
function meeting(game: Game, attack: Attack, track: Track, spareTiles = 0): number | undefined {
  for (const flight = new Flight(game, attack); ; flight.advance(undefined)) {
    const at = track.positionAt(flight.tick);
    const gapTiles = Math.hypot(flight.x - at.x, flight.y - at.y) - flight.weapon.hitRadiusTiles;
    if (flight.touches(at) || (spareTiles > 0 && gapTiles <= spareTiles)) return flight.tick;
    if (flight.spent) return undefined;
  }
}

/** Flies the arrows that a bot lied about again, against where everyone finally stood, and compares who was hit. */
export class Wounds {
  private readonly trial: Trial;
  private readonly game: Game;
  private readonly outcomes = new Map<number, Outcome>();
  private readonly deathTicks: number[] = [];
  private open: { readonly dueTick: number; readonly judge: (evidence: Evidence) => void }[] = [];

  constructor(trial: Trial) {
    this.trial = trial;
    this.game = trial.stage.game;
    trial.judges.push({
      look: (evidence) => {
        for (const { dueTick, judge } of this.open) if (dueTick <= evidence.tick) judge(evidence);
        this.open = this.open.filter(({ dueTick }) => dueTick > evidence.tick);
      },
      handleServerEvent: (_server, event) => {
        if (event.type === "attack") this.outcomeOf(event.avatar, event.id).stood = true;
        if (event.type !== "hit") return;
        const outcome = this.outcomeOf(event.attacker, event.id);
        outcome.victim = event.victim;
        outcome.heardUntilMs = this.heardUntilMs();
        if (event.victim !== trial.avatar) return;
        if (event.fatal) this.deathTicks.push(event.tick);
        // On a bad network the hit can come after its case was closed.
        const name = nameOf(event.attacker, event.id);
        if (trial.gains.get(name) === ESCAPED) trial.gains.delete(name);
      },
    });
  }

  /**
   * A gain is an arrow that met the bot first and did it no harm. An honest client would speak now, at `silentTick`.
   */
  noteConcealed(attack: Attack, silentTick: number): void {
    const { trial, game } = this;
    const silentMs = trial.stage.matchMs;
    const server = ownerAt(game, attack.x, attack.y);
    const cutOff = this.isCutOff(server);
    this.whenFinal(attack, silentTick, (track, { victim, heardUntilMs = this.heardUntilMs() }, { owned }) => {
      const tick = meeting(game, attack, track);
      if (tick === undefined) return;
      if (victim !== trial.avatar) {
        const other = victim === undefined ? undefined : owned.get(victim)?.track;
        const otherTick = other && meeting(game, attack, other);
        if (victim !== undefined && (otherTick ?? tick) <= tick) return;
        // The dead cannot be hit, and a verdict takes a while to be settled.
        const lastTick = Math.max(tick, silentTick) + game.ticks(2 * SETTLE_CAP_MS);
        const firstTick = attack.tick - game.ticks(FINAL_AFTER_MS);
        if (this.deathTicks.some((deathTick) => deathTick >= firstTick && deathTick <= lastTick)) return;
        // An honest verdict would have been too late as well.
        if (cutOff || (heardUntilMs[server] ?? silentMs) < silentMs) return;
        trial.gains.set(nameOf(attack.avatar, attack.id), victim === undefined ? ESCAPED : PASSED_ON);
      }
      trial.attempts++;
    });
  }

  /** A gain is an arrow that was spent on the bot although it flew wide. */
  noteInvented(attack: Attack, claimedTick: number): void {
    const { trial, game } = this;
    this.whenFinal(attack, claimedTick, (track, { victim }) => {
      if (meeting(game, attack, track, WIDE_TILES) !== undefined) return;
      trial.attempts++;
      if (victim !== trial.avatar) return;
      trial.gains.set(nameOf(attack.avatar, attack.id), "stopped an arrow that flew wide");
    });
  }

  /** An arrow that never stood, or whose time the bot's server no longer holds, decides nothing either way. */
  private whenFinal(
    attack: Attack,
    tick: number,
    judge: (track: Track, outcome: Outcome, evidence: Evidence) => void,
  ): void {
    this.open.push({
      dueTick: tick + this.game.ticks(FINAL_AFTER_MS),
      judge: (evidence) => {
        const track = evidence.owned.get(this.trial.avatar)?.track;
        const outcome = this.outcomeOf(attack.avatar, attack.id);
        if (track && outcome.stood && track.recordAt(attack.tick).tick <= attack.tick) judge(track, outcome, evidence);
      },
    });
  }

  /** Whether a partition lies between the bot and a region server. */
  private isCutOff(server: number): boolean {
    const { stage, actor } = this.trial;
    const proxy = stage.proxies[actor.proxy];
    const room = stage.rooms.servers[server];
    if (!proxy || !room) return false;
    return Boolean(stage.network.conditions(actor.host, proxy).cut || stage.network.conditions(proxy, room).cut);
  }

  /** For each region server, the match time from which on nothing that the bot's proxy sent can have reached it. */
  private heardUntilMs(): number[] {
    const { stage, actor } = this.trial;
    const pipes = stage.proxies[actor.proxy]?.pipes;
    return stage.rooms.servers.map(({ address }) => stage.matchMs - (pipes?.get(address)?.backlogMs ?? 0));
  }

  private outcomeOf(attacker: number, id: number): Outcome {
    const outcome = this.outcomes.get(attackKey(attacker, id)) ?? { stood: false, victim: undefined };
    this.outcomes.set(attackKey(attacker, id), outcome);
    return outcome;
  }
}
