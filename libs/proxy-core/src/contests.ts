/**
 * Contests for an item under a shared lease. Each proxy seals its own rivals as far ahead as they must still walk, and
 * tells the others. A claim that is earlier than every other seal has won, whatever is heard later.
 */
import type { Case, ClientToProxy, FromServer, ProxyToProxy, ProxyToServer } from "@nearfield/protocol";
import {
  earliestArrival,
  earliestClaims,
  type ItemSpot,
  kindOf,
  lotOf,
  ownerAt,
  PROXIMITY_POLICY,
  RESERVE_MS,
  type Rival,
} from "@nearfield/rules";
import type { Context } from "./context.ts";
import type { Locals } from "./local-avatar.ts";
import { pairOf } from "./trust.ts";

type Claim = Case<ProxyToServer, "claim">;
type Seal = Case<ProxyToProxy, "seal">;

/** A seal is renewed when less than this is left of it, so that it is at every peer before the old one has run out. */
const AHEAD_MS = 320;
/** Of one peer's seals that have overtaken their lease. */
const EARLY_LIMIT = 256;
/** A lease for the leader, or its renewal, has to give this much to be worth its messages. */
const LOAN_MS = 160;

interface Contest {
  readonly item: number;
  readonly spot: ItemSpot;
  readonly generation: number;
  readonly rivals: Rival[];
  untilTick: number;
  /** Of this proxy's rivals, as they went to the server. */
  readonly claims: Map<number, Claim>;
  readonly told: Set<number>;
  /** The lease that this proxy has given one of them. That one is sealed no further until its client reports. */
  loan?: { readonly avatar: number; readonly untilTick: number } | undefined;
}

export class Contests {
  private readonly context: Context;
  private readonly locals: Locals;
  private readonly contests = new Map<number, Contest>();
  /** The wins that it has told of and the server has not, by item, with the rivals whose seals they rest on. */
  private readonly wins = new Map<number, { readonly avatar: number; readonly contest: Contest }>();
  private readonly early = new Map<number, Seal[]>();

  constructor(context: Context, locals: Locals) {
    this.locals = locals;
    this.context = context;
  }

  /** A renewal names the same rivals and more. Any other lease begins after the last has ended. */
  handleLease(server: number, lease: Case<FromServer, "sharedLease">): void {
    const { game, index, uplinks } = this.context;
    const { item, generation, untilTick, renewal } = lease;
    const spot = game.items[item];
    if (!spot) return;
    const known = this.contests.get(item);
    const contest: Contest =
      renewal && known?.generation === generation
        ? known
        : { item, spot, generation, untilTick, rivals: [], claims: new Map(), told: new Set() };
    this.contests.set(item, contest);
    contest.untilTick = untilTick;
    const newcomers = lease.rivals.filter(({ avatar }) => !contest.rivals.some((rival) => rival.avatar === avatar));
    contest.rivals.push(...newcomers.map((rival) => ({ ...rival, claimed: false })));
    for (const [peer, seals] of this.early) for (const seal of seals) if (seal.item === item) this.apply(peer, seal);
    // The server takes a claim that has crossed the lease on the wire for one that was made under it.
    for (const { avatar, proxy, claimed } of contest.rivals) {
      const claim = proxy === index && !claimed ? uplinks.openClaim(server, { avatar, item, generation }) : undefined;
      if (claim) this.enter(contest, claim);
    }
    this.decide(contest);
  }

  handleSeal(peer: number, seal: Seal): void {
    const contest = this.apply(peer, seal);
    if (contest) {
      this.decide(contest);
      return;
    }
    const seals = this.early.get(peer) ?? [];
    if (seals.push(seal) > EARLY_LIMIT) seals.shift();
    this.early.set(peer, seals);
  }

  /** Sends a claim to its server, dated no sooner than its avatar's seal. */
  claim(claim: Claim): void {
    const { game, uplinks, nowMs } = this.context;
    const spot = game.items[claim.item] as ItemSpot;
    const known = this.contests.get(claim.item);
    const contest = known?.generation === claim.generation ? known : undefined;
    const dated = contest ? (contest.claims.get(claim.avatar) ?? this.enter(contest, claim)) : claim;
    uplinks.claim(ownerAt(game, spot.x, spot.y), dated, nowMs);
    if (contest?.loan?.avatar === claim.avatar) contest.loan = undefined;
    if (contest) this.decide(contest);
  }

  /** Returns whether it was of a lease that this proxy gave. */
  release(avatar: number, { item, untilTick }: Case<ClientToProxy, "release">): boolean {
    const contest = this.contests.get(item);
    if (contest?.loan?.avatar !== avatar) return false;
    if (untilTick >= contest.loan.untilTick) contest.loan = undefined;
    this.decide(contest);
    return true;
  }

  /** A rival that wins after all was sealed later to this proxy than to the server. */
  handleOutcome({ avatar, item, generation, winner }: Case<FromServer, "outcome">): void {
    const { index, trust, nowMs } = this.context;
    const win = this.wins.get(item);
    if (win?.avatar !== avatar || win.contest.generation !== generation) return;
    this.wins.delete(item);
    const proxy = win.contest.rivals.find((rival) => rival.avatar === winner)?.proxy ?? index;
    if (proxy !== index) trust.debit(pairOf(index, proxy), "pickup", nowMs);
  }

  handleItem(item: number, generation: number): void {
    if (generation > (this.contests.get(item)?.generation ?? generation)) this.contests.delete(item);
  }

  advance(tick: number): void {
    for (const contest of this.contests.values()) {
      if (tick > contest.untilTick + this.context.game.ticks(RESERVE_MS)) this.contests.delete(contest.item);
      else this.decide(contest);
    }
  }

  private apply(peer: number, { avatar, item, generation, tick, claimed }: Seal): Contest | undefined {
    const contest = this.contests.get(item);
    const rival = contest?.rivals.find((each) => each.avatar === avatar && each.proxy === peer);
    if (!rival || contest?.generation !== generation) return undefined;
    const { index, trust, nowMs } = this.context;
    if (!rival.claimed && tick >= rival.tick && trust.believes(pairOf(index, peer), nowMs))
      Object.assign(rival, { tick, claimed });
    return contest;
  }

  private enter(contest: Contest, claim: Claim): Claim {
    const rival = contest.rivals.find(({ avatar, proxy }) => avatar === claim.avatar && proxy === this.context.index);
    if (!rival || !claim.vouched) return claim;
    const dated = { ...claim, tick: Math.max(rival.tick, claim.tick) };
    if (dated.tick > contest.untilTick) return dated;
    Object.assign(rival, { tick: dated.tick, claimed: true });
    contest.claims.set(rival.avatar, dated);
    this.tellPeers(contest, rival);
    return dated;
  }

  private decide(contest: Contest): void {
    const { game, index } = this.context;
    const { item, generation, rivals, claims, told } = contest;
    for (const rival of rivals) if (rival.proxy === index && !rival.claimed) this.seal(contest, rival);
    if (claims.size === 0) this.lend(contest);
    if (claims.size === told.size) return;

    const leaders = earliestClaims(rivals, contest.untilTick);
    // A dead heat between proxies is the server's.
    const own = leaders.length > 0 && leaders.every(({ proxy }) => proxy === index);
    const entries = leaders.map(({ avatar, tick }) => ({
      avatar,
      tick,
      lot: lotOf(game, { item, generation, avatar }),
    }));
    const winner = own ? PROXIMITY_POLICY.winner(entries).avatar : undefined;
    for (const { avatar, tick } of claims.values()) {
      const beaten = rivals.some((rival) => rival.claimed && rival.tick < tick);
      if (told.has(avatar) || (winner === undefined && !beaten)) continue;
      told.add(avatar);
      const local = this.locals.get(avatar);
      if (!local?.session.trusted) continue;
      local.session.sendEvent({
        type: "edgeOutcome",
        item,
        generation,
        won: avatar === winner,
        untilTick: contest.untilTick,
      });
      if (avatar !== winner) continue;
      local.ledger.handleWin(item, generation);
      this.wins.set(item, { avatar, contest });
    }
  }

  /** Where the seals leave one of its own well ahead, that one's client need not even ask. */
  private lend(contest: Contest): void {
    const { game, index, tick } = this.context;
    const { item, generation, loan } = contest;
    const [first, second] = contest.rivals.toSorted((a, b) => a.tick - b.tick);
    if (first?.proxy !== index || first.tick > tick + game.ticks(AHEAD_MS)) return;
    const untilTick = Math.min(contest.untilTick, (second?.tick ?? Number.POSITIVE_INFINITY) - 1);
    const { avatar } = first;
    const local = this.locals.get(avatar);
    if (
      !local?.session.trusted ||
      local.isSated(item) ||
      untilTick < (loan?.untilTick ?? Math.max(tick, first.tick)) + game.ticks(LOAN_MS)
    )
      return;
    contest.loan = { avatar, untilTick };
    local.handleItemLease({ type: "itemLease", avatar, item, generation, untilTick });
  }

  private seal(contest: Contest, rival: Rival): void {
    const { game, uplinks, nowMs, tick } = this.context;
    const { item, generation, spot, untilTick, rivals } = contest;
    if (rival.tick > Math.min(untilTick, tick + game.ticks(AHEAD_MS)) || contest.loan?.avatar === rival.avatar) return;
    const local = this.locals.get(rival.avatar);
    let sealedTick = untilTick + 1;
    if (local) {
      const { heardTick, earliestActionTick, track } = local;
      const arrivalTick = earliestArrival(
        game,
        track.positionAt(heardTick),
        heardTick,
        spot,
        kindOf(game, spot).reachTiles,
      );
      // The claim of one that is there already may be on its way.
      sealedTick = Math.min(sealedTick, arrivalTick > heardTick ? arrivalTick : earliestActionTick);
    }
    if (sealedTick <= rival.tick) return;
    const awaited = rivals.some((other) => other.claimed && other.tick >= rival.tick);
    rival.tick = sealedTick;
    this.tellPeers(contest, rival);
    const seal = { type: "seal", avatar: rival.avatar, item, generation, tick: sealedTick } as const;
    uplinks.send(ownerAt(game, spot.x, spot.y), seal, awaited, nowMs);
  }

  private tellPeers({ item, generation, rivals, untilTick }: Contest, { avatar, tick, claimed }: Rival): void {
    const proxies = new Set(rivals.filter((other) => other.tick <= untilTick).map(({ proxy }) => proxy));
    this.context.peers.multicast([...proxies], { type: "seal", avatar, item, generation, tick, claimed });
  }
}
