import { attackKey, type Blow } from "@nearfield/rules";
import { Mean } from "./mean.ts";

/** Two deaths of one avatar are at least a respawn and a shield apart, so reports this near are of the same one. */
const SAME_DEATH_MS = 3000;

/** A hit that a server applied. */
export interface Landing extends Blow {
  /** When the attack met its victim. */
  readonly metMs: number;
  readonly fatal: boolean;
  readonly sameSite: boolean;
  /** The wire time from attacker to victim. */
  readonly limitMs: number;
}

/** A hit or a death, from when it is first heard of. */
class Showing {
  readonly sinceMs: number;
  /** It began in the measured time. */
  readonly counts: boolean;
  /** By viewer. One that was taken back counts from when it is shown again. */
  readonly shownMs = new Map<number, number>();
  shown = false;
  revoked = false;
  landing: Landing | undefined;

  constructor(sinceMs: number, counts: boolean) {
    this.sinceMs = sinceMs;
    this.counts = counts;
  }

  /** Until both players had it. A blow that is shown before its tick has begun takes no time, and not less. */
  get delayMs(): number | undefined {
    if (!this.landing) return undefined;
    const { attacker, victim, metMs } = this.landing;
    const [first, second] = [this.shownMs.get(attacker), this.shownMs.get(victim)];
    return first === undefined || second === undefined ? undefined : Math.max(0, first - metMs, second - metMs);
  }

  show(viewer: number, atMs: number): void {
    this.shown = true;
    if (!this.shownMs.has(viewer)) this.shownMs.set(viewer, atMs);
  }

  revoke(viewer: number): void {
    this.revoked = true;
    this.shownMs.delete(viewer);
  }
}

/** What players were shown of hits and deaths, against those that the servers applied. All times are on one clock. */
export class Fights {
  /** While this is off, only what has begun already is followed. */
  measuring = false;
  private readonly hits = new Map<number, Map<number, Showing>>();
  private readonly deaths = new Map<number, Showing[]>();

  land(landing: Landing, atMs: number): void {
    this.hitOf(landing, atMs).landing = landing;
    if (landing.fatal) this.deathOf(landing.victim, atMs).landing = landing;
  }

  showHit(blow: Blow, viewer: number, atMs: number): void {
    const hit = this.hitOf(blow, atMs);
    if (viewer === blow.attacker || viewer === blow.victim) hit.show(viewer, atMs);
    else hit.shown = true;
  }

  showDeath(victim: number, viewer: number, atMs: number): void {
    this.deathOf(victim, atMs).show(viewer, atMs);
  }

  revoke(blow: Blow, fatal: boolean, viewer: number, atMs: number): void {
    (fatal ? this.deathOf(blow.victim, atMs) : this.hitOf(blow, atMs)).revoke(viewer);
  }

  metrics() {
    const [delay, sameSite, limit, killDelay] = [new Mean(), new Mean(), new Mean(), new Mean()];
    const [revokedHits, revokedKills] = [new Mean(), new Mean()];
    let hitsUntimed = 0;
    const counted = (all: Iterable<Iterable<Showing>>): Showing[] =>
      [...all].flatMap((showings) => [...showings]).filter(({ counts }) => counts);
    for (const { delayMs, landing, revoked, shown } of counted(this.hits.values().map((hits) => hits.values()))) {
      if (shown) revokedHits.add(revoked || !landing ? 1 : 0);
      if (delayMs === undefined && landing) hitsUntimed++;
      if (delayMs === undefined || !landing) continue;
      delay.add(delayMs);
      limit.add(landing.limitMs);
      if (landing.sameSite) sameSite.add(delayMs);
    }
    for (const { delayMs, landing, revoked, shown } of counted(this.deaths.values())) {
      if (shown) revokedKills.add(revoked || !landing ? 1 : 0);
      if (delayMs !== undefined) killDelay.add(delayMs);
    }
    return {
      hitDelayMeanMs: delay.value,
      hitDelaySameSiteMeanMs: sameSite.value,
      hitDelayLimitMeanMs: limit.value,
      killDelayMeanMs: killDelay.value,
      hitsShown: revokedHits.count,
      hitsUntimed,
      revokedHitShare: revokedHits.value,
      revokedKillShare: revokedKills.value,
    };
  }

  private hitOf({ attacker, id, victim }: Blow, atMs: number): Showing {
    const hits = this.hits.get(victim) ?? new Map<number, Showing>();
    const hit = hits.get(attackKey(attacker, id)) ?? new Showing(atMs, this.measuring);
    this.hits.set(victim, hits.set(attackKey(attacker, id), hit));
    return hit;
  }

  private deathOf(victim: number, atMs: number): Showing {
    const deaths = this.deaths.get(victim) ?? [];
    this.deaths.set(victim, deaths);
    if (atMs - (deaths.at(-1)?.sinceMs ?? Number.NEGATIVE_INFINITY) > SAME_DEATH_MS)
      deaths.push(new Showing(atMs, this.measuring));
    return deaths.at(-1) as Showing;
  }
}
