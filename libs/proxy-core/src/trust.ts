import { RateLimit } from "@nearfield/protocol";

/** What a word that is taken back costs. A pair that runs out of credit gets a time out. */
const COSTS = { hit: 1, death: 4, pickup: 4 } as const;
const CREDIT = { perSecond: 0.1, most: 4 };
/** The first time out. Each one that follows soon after lasts twice as long. */
const TIME_OUT_MS = { first: 10_000, longest: 640_000 };

interface Account {
  readonly credit: RateLimit;
  untilMs: number;
  timeOutMs: number;
}

/**
 * Whose verdicts this proxy shows before the server has confirmed them. A verdict rests on two proxies, such as the
 * attacker's and the victim's, and either can have made it false. So credit is kept by the pair, and no proxy can cost
 * two others theirs. A time out is no blame, since loss looks the same.
 */
export class Trust {
  private readonly accounts = new Map<number, Account>();

  believes(pair: number, nowMs: number): boolean {
    return nowMs >= (this.accounts.get(pair)?.untilMs ?? Number.NEGATIVE_INFINITY);
  }

  debit(pair: number, kind: keyof typeof COSTS, nowMs: number): void {
    const account = this.accounts.get(pair) ?? {
      credit: new RateLimit(CREDIT.perSecond, CREDIT.most),
      untilMs: Number.NEGATIVE_INFINITY,
      timeOutMs: 0,
    };
    this.accounts.set(pair, account);
    if (nowMs < account.untilMs) return;
    if (account.credit.allow(nowMs, COSTS[kind]) && account.credit.has(nowMs, COSTS.hit)) return;
    const again = nowMs < account.untilMs + 4 * account.timeOutMs;
    account.timeOutMs = again ? Math.min(TIME_OUT_MS.longest, 2 * account.timeOutMs) : TIME_OUT_MS.first;
    account.untilMs = nowMs + account.timeOutMs;
  }
}

/** One number for two proxies, in either order. */
export function pairOf(a: number, b: number): number {
  return Math.min(a, b) * 2 ** 16 + Math.max(a, b);
}
