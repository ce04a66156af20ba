import { encode, proxyToClient } from "@nearfield/protocol";
import {
  type Attack,
  attackKey,
  FLIGHT_MS,
  type Game,
  HitWatch,
  mayHit,
  ownerAt,
  SETTLE_CAP_MS,
} from "@nearfield/rules";
import type { Holdings } from "./holdings.ts";
import type { LocalAvatar } from "./local-avatar.ts";
import type { Uplinks } from "./uplinks.ts";

interface Audit {
  readonly victim: LocalAvatar;
  readonly watch: HitWatch;
}

interface Known {
  readonly attack: Attack;
  audits: Audit[];
  /** Each victim gets one verdict. */
  readonly judged: Set<number>;
}

/** Shows attacks to their viewers, passes on victims' verdicts, and gives the ones that a victim leaves out. */
export class Hits {
  private readonly known = new Map<number, Known>();
  private readonly game: Game;
  private readonly holdings: Holdings;
  private readonly uplinks: Uplinks;

  constructor(game: Game, holdings: Holdings, uplinks: Uplinks) {
    this.game = game;
    this.holdings = holdings;
    this.uplinks = uplinks;
  }

  show(attack: Attack, tick: number): void {
    const key = attackKey(attack.avatar, attack.id);
    const attacker = this.holdings.avatars.get(attack.avatar);
    if (!attacker || this.known.has(key) || tick - attack.tick > this.game.ticks(FLIGHT_MS)) return;
    const audits: Audit[] = [];
    this.known.set(key, { attack, audits, judged: new Set() });
    attacker.tellViewers(encode(proxyToClient, { type: "attack", attack }), attacker.session);
    if (attack.judge === "server") return;
    for (const { local: victim, trusted } of attacker.viewers) {
      if (attack.judge === "victim" && trusted) continue;
      if (!victim || victim.profile.team === attack.team || !mayHit(attack, victim.track.positionAt(attack.tick)))
        continue;
      const watch = new HitWatch(this.game, attack);
      if (watch.flight.threatens(victim.id, victim.profile.team)) audits.push({ victim, watch });
    }
  }

  handleVerdict(victim: number, attacker: number, id: number, tick: number, nowMs: number): void {
    const known = this.known.get(attackKey(attacker, id));
    if (!known || known.attack.judge === "server" || known.judged.has(victim)) return;
    known.judged.add(victim);
    const server = ownerAt(this.game, known.attack.x, known.attack.y);
    this.uplinks.send(server, { type: "verdict", victim, attacker, id, tick }, true, nowMs);
  }

  audit(tick: number, nowMs: number): void {
    const untilTick = tick - this.game.ticks(SETTLE_CAP_MS);
    const oldestTick = tick - 2 * this.game.ticks(FLIGHT_MS);
    for (const [key, known] of this.known) {
      const { attack, audits } = known;
      if (attack.tick < oldestTick) this.known.delete(key);
      if (audits.length === 0) continue;
      for (const { victim, watch } of audits) {
        const hitTick = watch.judge(victim.track, victim.vitals, untilTick);
        if (hitTick !== undefined) this.handleVerdict(victim.id, attack.avatar, attack.id, hitTick, nowMs);
      }
      known.audits = audits.filter(({ watch }) => !watch.done);
    }
  }
}
