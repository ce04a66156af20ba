/**
 * Verdicts at the edge, from when they are shown until the server confirms them. Viewers are told an avatar's vitals as
 * its server last gave them, with its open verdicts applied in order. One that the server does not confirm is taken
 * back.
 */
import { type Case, encode, type FromServer, type ProxyToClient, proxyToClient } from "@nearfield/protocol";
import {
  ATTACK_LAPSE_MS,
  afterAct,
  afterHit,
  type Blow,
  blowKey,
  EDGE_WAIT_MS,
  isAlive,
  type Profile,
  SETTLE_CAP_MS,
  type Vitals,
  weaponOf,
} from "@nearfield/rules";
import type { Context } from "./context.ts";
import type { HeldAvatar } from "./held-avatar.ts";
import { pairOf } from "./trust.ts";

/**
 * Past the server's round trip and its settling. The server confirms a prediction after its wait for the victim's
 * proxy.
 */
const WAIT_MS = { verdict: 300, prediction: EDGE_WAIT_MS + 200 };
/** More than can be open on one avatar, if its proxy is honest. */
const OPEN_LIMIT = 16;

interface Verdict {
  /** Nothing for an ability. */
  readonly blow: Blow | undefined;
  apply(vitals: Vitals, verdict: Verdict): Vitals;
  readonly life: number;
  tick: number;
  fatal: boolean;
  /** The two proxies on whose word it rests. */
  readonly pair: number;
  readonly untilMs: number;
  /** The server has said so, and the vitals that count it come next. */
  confirmed: boolean;
}

export class Verdicts {
  private readonly context: Context;
  private readonly open = new Map<HeldAvatar, Verdict[]>();
  /** Every hit that viewers have been told of, oldest first, so that none is shown twice. */
  private readonly told = new Map<string, { readonly atMs: number; revoked: boolean }>();
  /** The blows that deaths were shown for, until the server tells of the death. */
  private readonly deaths = new WeakMap<HeldAvatar, Blow & { readonly pair: number }>();

  constructor(context: Context) {
    this.context = context;
  }

  isTold(blow: Blow): boolean {
    return this.told.has(blowKey(blow));
  }

  /** A hit is `predicted` by the attacker's proxy, and otherwise the word of the victim's. */
  showHit(
    attacker: HeldAvatar,
    victim: HeldAvatar,
    id: number,
    tick: number,
    kind: "predicted" | "hit" | "fatal",
  ): void {
    const pair = pairOf(attacker.home, victim.home);
    const fatal = kind === "fatal";
    const blow = { attacker: attacker.id, id, victim: victim.id };
    const { life, state } = victim.vitals as Vitals;
    const { classIndex, name, team } = attacker.profile as Profile;
    let verdict = this.find(victim, blow);
    if (!isAlive(life)) return;
    if (!this.isTold(blow)) {
      const weapon = weaponOf(this.context.game, { classIndex });
      // Only the victim's proxy, or its server, says that it is dead.
      const apply: Verdict["apply"] = (vitals, { tick, fatal }) => afterHit(weapon, vitals, tick, fatal);
      verdict = this.add(victim, { blow, apply, tick, pair }, WAIT_MS[kind === "predicted" ? "prediction" : "verdict"]);
      if (verdict) this.tellHit(victim, { ...blow, type: "hit", damage: weapon.hit(state).damage });
    }
    if (verdict && fatal) {
      Object.assign(verdict, { fatal, tick });
      this.deaths.set(victim, { ...blow, pair });
      const dead = { ...(victim.profile as Profile), id: victim.id };
      this.tellAll(victim, { type: "kill", killer: { id: attacker.id, name, team }, victim: dead, classIndex });
    }
    this.show(victim);
  }

  showAct(avatar: HeldAvatar, ability: number, tick: number): void {
    const known = this.open.get(avatar)?.some((verdict) => !verdict.blow && verdict.tick === tick);
    if (known || !isAlive((avatar.vitals as Vitals).life) || tick <= (avatar.listedVitals as Vitals).actedTick) return;
    const apply = (vitals: Vitals): Vitals =>
      afterAct(this.context.game, ability, vitals, avatar.profile as Profile, tick);
    this.add(avatar, { blow: undefined, apply, tick, pair: pairOf(avatar.home, avatar.home) }, WAIT_MS.verdict);
    this.show(avatar);
  }

  handleHit(victim: HeldAvatar, hit: Case<FromServer, "hit">): void {
    const verdict = this.find(victim, hit);
    if (verdict) verdict.confirmed = true;
    else if (this.told.get(blowKey(hit))?.revoked !== false) this.tellHit(victim, hit);
  }

  handleKill(victim: HeldAvatar, kill: Case<FromServer, "kill">): void {
    if (this.deaths.get(victim)?.attacker !== kill.killer.id) this.tellAll(victim, kill);
    this.deaths.delete(victim);
  }

  handleVitals(avatar: HeldAvatar, vitals: Vitals): void {
    avatar.listedVitals = vitals;
    this.close(avatar, ({ blow, confirmed, tick }) => (blow ? confirmed : tick <= vitals.actedTick));
    this.show(avatar);
  }

  expire(): void {
    const { nowMs } = this.context;
    for (const [name, { atMs }] of this.told) {
      if (nowMs - atMs < 2 * ATTACK_LAPSE_MS) break;
      this.told.delete(name);
    }
    for (const avatar of this.open.keys()) {
      const allowanceMs = this.context.stalls.allowanceMs(avatar.listedBy, nowMs);
      const overdue = this.close(avatar, ({ untilMs }) => nowMs > untilMs + allowanceMs);
      for (const verdict of overdue) this.takeBack(avatar, verdict);
      if (overdue.length > 0) this.show(avatar);
    }
  }

  private find(victim: HeldAvatar, { attacker, id }: Blow): Verdict | undefined {
    return this.open.get(victim)?.find(({ blow }) => blow?.attacker === attacker && blow.id === id);
  }

  private add(
    avatar: HeldAvatar,
    word: Pick<Verdict, "blow" | "apply" | "tick" | "pair">,
    waitMs: number,
  ): Verdict | undefined {
    const { nowMs, clock } = this.context;
    const open = this.open.get(avatar) ?? [];
    if (open.length >= OPEN_LIMIT) return undefined;
    const untilMs = nowMs + clock.roundTripMs + SETTLE_CAP_MS + waitMs;
    const { life } = avatar.vitals as Vitals;
    const verdict = { ...word, life, fatal: false, untilMs, confirmed: false };
    this.open.set(avatar, [...open, verdict]);
    return verdict;
  }

  private close(avatar: HeldAvatar, chosen: (verdict: Verdict) => boolean): Verdict[] {
    const open = this.open.get(avatar);
    if (!open?.some(chosen)) return [];
    const left = open.filter((verdict) => !chosen(verdict));
    if (left.length > 0) this.open.set(avatar, left);
    else this.open.delete(avatar);
    return open.filter(chosen);
  }

  private takeBack(avatar: HeldAvatar, { blow, pair, life }: Verdict): void {
    const told = blow && this.told.get(blowKey(blow));
    if (told) told.revoked = true;
    if (blow) this.tellAll(avatar, { ...blow, type: "revoked", fatal: false });
    // One who has died of something else meanwhile proves nothing against anyone's word.
    if (life === avatar.listedVitals?.life) this.debit(pair, "hit");
  }

  private debit(pair: number, kind: "hit" | "death"): void {
    const { index, trust, nowMs } = this.context;
    if (pair !== pairOf(index, index)) trust.debit(pair, kind, nowMs);
  }

  private show(avatar: HeldAvatar): void {
    const before = avatar.vitals;
    let vitals = avatar.listedVitals as Vitals;
    for (const verdict of this.open.get(avatar) ?? [])
      if (verdict.life === vitals.life) vitals = verdict.apply(vitals, verdict);
    avatar.showVitals(vitals);
    const death = before && vitals.life !== before.life && isAlive(vitals.life) && this.deaths.get(avatar);
    if (!death) return;
    this.deaths.delete(avatar);
    if (vitals.life > before.life) return;
    this.tellAll(avatar, { ...death, type: "revoked", fatal: true });
    this.debit(death.pair, "death");
  }

  private tellHit(victim: HeldAvatar, hit: Case<ProxyToClient, "hit">): void {
    this.told.delete(blowKey(hit));
    this.told.set(blowKey(hit), { atMs: this.context.nowMs, revoked: false });
    victim.tellViewers(encode(proxyToClient, hit), ({ own }) => own?.id === hit.victim || own?.id === hit.attacker);
  }

  private tellAll(avatar: HeldAvatar, message: ProxyToClient): void {
    avatar.tellViewers(encode(proxyToClient, message), () => true);
  }
}
