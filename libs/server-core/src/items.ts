import {
  type Address,
  byte,
  type Case,
  type Codec,
  indexOf,
  itemState,
  type JournalTable,
  list,
  optional,
  type ProxyToServer,
  struct,
  uint,
  type ValueOf,
} from "@nearfield/protocol";
import {
  BACKDATE_MS,
  CHECKPOINT_MS,
  checkpointAt,
  earliestClaims,
  isHeld,
  isIdle,
  lotOf,
  mayHaveReached,
  Proximity,
  RESERVE_MS,
  RIVAL_LIMIT,
} from "@nearfield/rules";
import type { Audiences } from "./audiences.ts";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import { type Claim, type Item, type SharedLease, TAKINGS_KEPT } from "./item.ts";
import { ItemKeeper } from "./item-keeper.ts";
import { leaseItem, OFFER_TILES } from "./item-leases.ts";
import type { OwnerCommands } from "./owner-commands.ts";
import type { Rivals } from "./rivals.ts";
import { claimant, concludes, shareItem } from "./shared-leases.ts";

const OFFER_EVERY_TICKS = 4;
/** Of one proxy's open claims on one item. */
const CLAIM_LIMIT = 1024;

/** Open claims are left out, since proxies repeat them. */
const unsaved: Codec<boolean> = { write() {}, read: () => false };
const savedItem = struct({
  state: itemState,
  returnTick: uint,
  lease: optional(struct({ avatar: uint, team: byte, untilTick: uint })),
  sharedLease: optional(
    struct({
      untilTick: uint,
      rivals: list(struct({ avatar: uint, proxy: uint, team: byte, tick: uint, claimed: unsaved }), RIVAL_LIMIT),
    }),
  ),
  takings: list(struct({ avatar: uint, generation: uint, tick: uint }), TAKINGS_KEPT),
});

/** The items of this server's regions: who may take them without asking, and who wins a contest. */
export class Items extends ItemKeeper {
  private readonly near = new Proximity<Item>(16);
  /** Those with a claim or a lease. */
  private readonly busy = new Set<Item>();
  /** In the order of their return. */
  private readonly absent = new Set<Item>();
  private readonly audiences: Audiences;

  private readonly rivals: Rivals;
  private readonly table: JournalTable<ValueOf<typeof savedItem>>;

  constructor(context: Context, audiences: Audiences, ownerCommands: OwnerCommands, rivals: Rivals) {
    super(context, ownerCommands);
    this.audiences = audiences;

    this.rivals = rivals;
    this.near.rebuild([...this.all.values()]);
    this.table = context.room.journal.table("item", savedItem);
    for (const [id, saved] of this.table.saved()) this.busy.add(Object.assign(this.itemOf(Number(id)), saved));
    for (const item of [...this.busy].sort((a, b) => a.returnTick - b.returnTick))
      if (!item.state.present) this.absent.add(item);
  }

  handleClaim(proxy: Address, message: Case<ProxyToServer, "claim">): void {
    const { context } = this;
    const { avatar, generation, life, vouched } = message;
    const item = this.itemOf(message.item);
    const { lease, sharedLease } = item;
    const current = generation === item.state.generation;
    const rival = current && sharedLease ? claimant(sharedLease, indexOf(proxy), message) : undefined;
    // A shared lease holds the item for its rivals, so their claims keep their dates, and everyone else's wait.
    const earliestTick = rival?.tick ?? Math.max(context.tick, sharedLease?.untilTick ?? 0) + 1;
    const tick = Math.max(message.tick, earliestTick);
    const claim: Claim = {
      avatar,
      proxies: new Set([proxy]),
      generation,
      life,
      tick,
      lot: lotOf(context.game, message),
      team: undefined,
    };
    const held = message.leased && current && lease?.avatar === avatar && message.tick <= lease.untilTick;
    const open = item.claims.find((other) => other.avatar === avatar && other.generation === generation);

    if (item.takings.some((taking) => taking.avatar === avatar && taking.generation === generation)) {
      if (!context.room.swamped) this.answer(item, claim, true);
    } else if (open && (!message.leased || sharedLease)) {
      open.proxies.add(proxy);
    } else if ((rival || held) && vouched && !this.believes(item, message)) {
      if (rival) rival.tick = Number.MAX_SAFE_INTEGER;
      this.answer(item, claim, false);
    } else if (rival && vouched) {
      Object.assign(rival, { tick, claimed: true });
      item.claims.push({ ...claim, team: rival.team });
      this.settleShared(item);
    } else if (!vouched || !context.round.isOpen(message.tick) || (context.room.swamped && !held)) {
      this.answer(item, claim, false);
    } else if (held) {
      this.give(item, claim, lease.team);
    } else if (message.leased) {
      this.answer(item, claim, false);
    } else if (context.authority.pickup === "client") {
      this.takeOnTrust(item, claim);
    } else if (!current || message.tick > context.latestTick || this.isFull(item, proxy)) {
      this.answer(item, claim, false);
    } else {
      item.claims.push(claim);
      this.busy.add(item);
    }
  }

  handleRelease(proxy: number, { avatar, item: id, untilTick }: Case<ProxyToServer, "release">): void {
    const item = this.itemOf(id);
    // The release of a lease that has since been renewed does not end the renewal.
    if (item.lease?.avatar === avatar && item.lease.untilTick <= untilTick) this.endLease(item);
    // Its player has moved, so the proxy that lent it the item will never hear of this, nor seal it again.
    const rival = item.sharedLease?.rivals.find((each) => each.avatar === avatar && each.proxy !== proxy);
    if (rival && !rival.claimed) rival.tick = Number.MAX_SAFE_INTEGER;
  }

  handleSeal(proxy: number, { avatar, item: id, generation, tick }: Case<ProxyToServer, "seal">): void {
    const item = this.itemOf(id);
    const rival = item.sharedLease?.rivals.find((each) => each.avatar === avatar && each.proxy === proxy);
    if (!rival || rival.claimed || generation !== item.state.generation) return;
    rival.tick = Math.max(rival.tick, tick);
    if (item.claims.length > 0) this.settleShared(item);
  }

  settle(): void {
    const { game, tick, startTick, authority, bodies, round, room } = this.context;
    const freed: Item[] = [];
    for (const item of this.busy) {
      // The holder of an earlier server's lease has had nobody to report to, so its wait starts afresh.
      if (item.lease && tick > Math.max(item.lease.untilTick, startTick) + game.ticks(RESERVE_MS)) this.endLease(item);
      if (item.sharedLease) this.settleShared(item);
      if (item.claims.length > 0) this.settleContest(item);
      if (item.isSpokenFor) continue;
      this.busy.delete(item);
      if (item.state.present) freed.push(item);
    }
    for (const item of this.absent) {
      if (tick < item.returnTick) break;
      this.setState(item, { ...item.state, present: true });
      freed.push(item);
    }
    if (!["lease", "edge"].includes(authority.pickup) || !round.isOpen(tick) || room.journal.stalled) return;
    // Someone may be standing right there, so these do not wait for the next round of offers.
    for (const item of freed) for (const body of this.context.around(item, OFFER_TILES)) this.offer(item, body);
    if ((tick - checkpointAt(game, tick)) % OFFER_EVERY_TICKS !== 0) return;
    for (const body of bodies.values()) {
      if (body.rests || isIdle(game, body.track.newest, tick)) continue;
      for (const item of this.near.within(body, OFFER_TILES)) this.offer(item, body);
    }
  }

  private offer(item: Item, body: Body): void {
    const { context, rivals } = this;
    const { game, tick } = context;
    if (!body.alive) return;
    const nextTick = tick + (body.leaseUntilTick > tick ? game.ticks(CHECKPOINT_MS) : OFFER_EVERY_TICKS);
    if (leaseItem(context, rivals, item, body) || shareItem(context, rivals, item, body, nextTick)) this.save(item);
  }

  reset(): void {
    for (const item of this.all.values()) {
      const { state } = item;
      if (state.present && state.team === undefined && !item.isSpokenFor) continue;
      this.setState(item, { generation: state.generation + 1, present: true, team: undefined });
      this.close(item);
    }
  }

  private isFull({ claims }: Item, proxy: Address): boolean {
    return claims.filter(({ proxies }) => proxies.has(proxy)).length >= CLAIM_LIMIT;
  }

  /** It needs no settled tick, since the seals say that no earlier claim can come. */
  private settleShared(item: Item): void {
    const { context } = this;
    const lease = item.sharedLease as SharedLease;
    const leaders = earliestClaims(lease.rivals, lease.untilTick);
    const entries = item.claims.filter((claim) => leaders.some(({ avatar }) => avatar === claim.avatar));
    if (entries.length > 0) this.award(item, entries);
    else if (concludes(context, lease)) this.endLease(item);
  }

  private award(item: Item, entries: readonly Claim[]): void {
    const winner = this.context.policy.winner(entries);
    this.give(item, winner, winner.team ?? 0);
  }

  private settleContest(item: Item): void {
    const { tick, bodies } = this.context;
    item.claims = item.claims.filter((claim) => {
      if (claim.tick > tick || claim.team !== undefined) return true;
      if (this.stands(item, claim)) claim.team = bodies.get(claim.avatar)?.profile.team;
      else this.answer(item, claim, false);
      return claim.team !== undefined;
    });
    const entries = item.claims.filter((claim) => claim.team !== undefined);
    // A holder that has entered the contest cannot also have taken the item under its lease.
    const reserved = item.lease && !entries.some((claim) => claim.avatar === item.lease?.avatar);
    if (entries.length > 0 && !reserved && !item.sharedLease) this.award(item, entries);
  }

  private stands(item: Item, claim: Claim): boolean {
    const body = this.context.bodies.get(claim.avatar);
    if (!body?.alive || body.vitals.life !== claim.life) return false;
    if (!item.isWantedBy(body)) return false;
    return this.wasAt(item, body, claim.tick) && !this.isGuarded(item, body);
  }

  private wasAt(item: Item, { track }: Body, tick: number): boolean {
    const { game } = this.context;
    return track.passed((at) => mayHaveReached(game, at, item), tick - game.ticks(BACKDATE_MS), tick);
  }

  /** A claim under a lease may have been confirmed, so it stands even if its avatar has died or left since. */
  private believes(item: Item, claim: Case<ProxyToServer, "claim">): boolean {
    const { game, tick, bodies } = this.context;
    const body = bodies.get(claim.avatar);
    return !body || this.wasAt(item, body, claim.tick) || body.unseenClaims.allow(tick * game.tickMs);
  }

  /** Where each client decides, two that reach an item within a round trip both have it (Aggarwal et al. §4). */
  private takeOnTrust(item: Item, claim: Claim): void {
    const { game, tick, bodies } = this.context;
    const known = bodies.get(claim.avatar);
    // It survives a death that its client had not heard of, but not a return to a spawn place.
    const body = known && known.vitals.life - claim.life <= 1 ? known : undefined;
    const current = claim.generation === item.state.generation;
    const recent = item.takings.some(
      (taking) => taking.generation === claim.generation && tick - taking.tick <= game.ticks(RESERVE_MS),
    );
    if (body && current && item.isWantedBy(body)) this.give(item, claim, body.profile.team);
    else if (body && recent && (!isHeld(item.rules) || item.state.team === body.profile.team)) {
      this.reward(item, claim, body.profile.team);
    } else this.answer(item, claim, false);
  }

  private give(item: Item, claim: Claim, team: number): void {
    const { game, tick } = this.context;
    item.returnTick = tick + game.ticks(item.rules.returnMs ?? 0);
    item.claims = item.claims.filter((other) => other.avatar !== claim.avatar);
    this.reward(item, claim, team);
    this.setState(item, item.stateAfter(item.state.generation, team));
    this.close(item);
  }

  private reward(item: Item, claim: Claim, team: number): void {
    const { context } = this;
    const { avatar, generation } = claim;
    if (item.takings.push({ avatar, generation, tick: context.tick }) > TAKINGS_KEPT) item.takings.shift();
    this.pay(item, { avatar, team, generation });
    this.save(item);
    this.answer(item, claim, true);
    context.onEvent?.({ type: "take", avatar, item: item.id, generation, tick: claim.tick });
  }

  private close(item: Item): void {
    for (const claim of item.claims) this.answer(item, claim, false);
    item.claims = [];
    this.endLease(item);
  }

  private endLease(item: Item): void {
    item.lease = item.sharedLease = undefined;
    this.save(item);
  }

  private save(item: Item): void {
    this.busy.add(item);
    this.table.note(item.id, () => item);
  }

  private answer(item: Item, { proxies, avatar, generation }: Claim, won: boolean): void {
    const winner = item.takings.find((taking) => taking.generation === generation)?.avatar ?? 0;
    const outcome = { type: "outcome", avatar, item: item.id, generation, won, winner } as const;
    for (const proxy of proxies) {
      if (won) this.context.announce(proxy, outcome);
      else this.context.send(proxy, outcome);
    }
  }

  private setState(item: Item, state: Item["state"]): void {
    item.state = state;
    this.absent.delete(item);
    if (!state.present) this.absent.add(item);
    this.save(item);
    this.context.sendAll(this.audiences.proxiesOf(item.region), { type: "item", item: item.id, state });
  }
}
