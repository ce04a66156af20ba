import { RateLimit } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import type { HeldAvatar } from "./held-avatar.ts";

const ATTACK_BURST = 12;
/** The avatars of one peer that no server has listed share the allowance of this many. */
const UNCONFIRMED_SHARES = 16;

/** How many of an avatar's attacks are shown at all. */
export class AttackRates {
  private readonly rates = new WeakMap<HeldAvatar, RateLimit>();
  private readonly unconfirmedRates = new Map<number, RateLimit>();

  /** Twice the quickest weapon's rate. Each attack is an event for every viewer, whose link can hold only so many. */
  private readonly perSecond: number;

  constructor({ weapons }: Game) {
    this.perSecond = 2000 / Math.min(...weapons.map(({ cooldownMs }) => cooldownMs));
  }

  allow(attacker: HeldAvatar, nowMs: number): boolean {
    const { confirmed, home } = attacker;
    let rate = confirmed ? this.rates.get(attacker) : this.unconfirmedRates.get(home);
    if (!rate) {
      const shares = confirmed ? 1 : UNCONFIRMED_SHARES;
      rate = new RateLimit(shares * this.perSecond, shares * ATTACK_BURST);
      if (confirmed) this.rates.set(attacker, rate);
      else this.unconfirmedRates.set(home, rate);
    }
    return rate.allow(nowMs);
  }
}
