import { type Address, addressOf, type Case, EVERYONE, type FromServer, type ProxyToServer } from "@nearfield/protocol";
import { CLAIM_SLACK_TILES, lotOf, mayHaveReached } from "@nearfield/rules";
import type { Context } from "../context.ts";
import { type Item, TAKINGS_KEPT } from "../item.ts";
import { ItemKeeper } from "../item-keeper.ts";
import type { OwnerCommands } from "../owner-commands.ts";
import type { Members } from "./members.ts";

type Claim = Case<ProxyToServer, "claim">;
type Taken = Case<FromServer, "taken">;
type Bid = Case<FromServer, "bid"> & { readonly server: number; readonly lot: number };

/** Each round starts its items at a generation that every replica can work out. */
const GENERATIONS_PER_ROUND = 2 ** 20;
/** How long a claim waits for the news of who took its item, once a later taking is known. */
const NEWS_WITHIN_MS = 20_000;
/** Longer than a client waits for an outcome. An older taking matters only if it is its item's last. */
const ASKED_WITHIN_MS = 60_000;
const CLAIM_LIMIT = 16_384;

/** What is open on one generation of an item. */
interface Contest {
  /** One for each avatar at each replica. */
  readonly bids: Map<string, Bid>;
  /** For each bid, the replicas that have heard it, and so will not take the item by themselves. */
  readonly witnesses: Map<string, Set<number>>;
}

function idOf({ avatar, tick }: { readonly avatar: number; readonly tick: number }): string {
  return `${avatar}/${tick}`;
}

function bidderOf(server: number, avatar: number): string {
  return `${server}/${avatar}`;
}

/**
 * Every item, at every replica. A replica takes one at once where its avatar is alone with it. Otherwise it bids, and
 * the item's owner decides when every replica has heard the bid.
 */
export class SharedItems extends ItemKeeper {
  private readonly members: Members;
  /** Of this replica's players: those that wait for their tick, and those that wait for an owner. */
  private claims: Claim[] = [];
  private ownBids: Bid[] = [];
  /** By item and then generation. */
  private readonly contests = new Map<number, Map<number, Contest>>();
  private readonly takings = new Map<number, Taken[]>();
  private readonly absent = new Set<Item>();

  constructor(context: Context, ownerCommands: OwnerCommands, members: Members) {
    super(context, ownerCommands);

    this.members = members;
  }

  handleClaim(_proxy: Address, claim: Claim): void {
    if (this.takingOf(claim) || !claim.vouched || this.claims.length >= CLAIM_LIMIT) this.answer(claim);
    else this.claims.push(claim);
  }

  /** Nothing is ever lent. */
  handleRelease(): void {}
  handleSeal(): void {}

  handle(server: number, message: Case<FromServer, "bid" | "witness" | "taken">): void {
    const item = this.itemOf(message.item);
    if (message.type === "taken") this.apply(item, message);
    else if (message.generation >= item.state.generation) {
      if (message.type === "bid") this.enter(server, message);
      else this.witnessesOf(message).add(server);
    }
  }

  /** For a replica that has just connected, and after a change of members. */
  repeat(gone: readonly number[]): void {
    const { context } = this;
    const askedTick = context.tick - context.game.ticks(ASKED_WITHIN_MS);
    for (const taken of [...this.takings.values()].flat()) {
      const last = taken.generation + 1 === this.itemOf(taken.item).state.generation;
      if (last || taken.tick > askedTick) context.send(EVERYONE, taken);
    }
    for (const { bids } of [...this.contests.values()].flatMap((contests) => [...contests.values()])) {
      for (const [bidder, bid] of bids) {
        if (gone.includes(bid.server)) bids.delete(bidder);
        else if (bid.server !== context.index) this.enter(bid.server, bid);
        // The owner may have granted it before it went. As a new bid it needs new witnesses, who would know of that.
        else if (gone.includes(bid.owner)) this.bid({ ...bid, tick: bid.tick + 1 });
        else this.bid(bid, bid.owner);
      }
    }
  }

  settle(): void {
    const { game, tick } = this.context;
    for (const item of this.absent) if (tick >= item.returnTick) this.setState(item, { ...item.state, present: true });
    this.claims = this.claims.filter((claim) => claim.tick > tick || void this.judge(claim));
    for (const [id, contests] of this.contests) this.decide(this.itemOf(id), contests);
    this.ownBids = this.ownBids.filter((bid) => {
      const superseded = bid.generation < this.itemOf(bid.item).state.generation;
      const open = !this.takingOf(bid) && !(superseded && tick > bid.tick + game.ticks(NEWS_WITHIN_MS));
      if (!open) this.answer(bid);
      return open;
    });
  }

  reset(): void {
    const generation = (this.context.round.number - 1) * GENERATIONS_PER_ROUND;
    for (const item of this.all.values()) {
      if (item.state.generation < generation) this.setState(item, { generation, present: true, team: undefined });
    }
  }

  private judge(claim: Claim): void {
    const { context, members } = this;
    const { tick } = context;
    const { avatar, generation } = claim;
    const item = this.itemOf(claim.item);
    const bids = this.contests.get(item.id)?.get(generation)?.bids;
    if (bids?.has(bidderOf(context.index, avatar))) return;
    const body = context.ownedBody(avatar);
    const reachTiles = item.rules.reachTiles + CLAIM_SLACK_TILES;
    const stands =
      body?.alive &&
      body.vitals.life === claim.life &&
      generation === item.state.generation &&
      context.round.isOpen(tick) &&
      // A bid that some replica cannot witness would keep the item from everyone.
      members.allLinked &&
      mayHaveReached(context.game, body, item) &&
      item.isWantedBy(body) &&
      !this.isGuarded(item, body);
    if (!stands) {
      this.answer(claim);
      return;
    }
    const entry = { item: item.id, generation, avatar, team: body.profile.team, tick };
    if (!bids?.size && members.isAlone(body, item, reachTiles)) {
      this.give(item, entry, true);
      this.answer(claim);
    } else this.ownBids.push(this.bid(entry));
  }

  /** A bid keeps its owner for as long as that is a member, since two owners would both grant it. */
  private bid(entry: Omit<Taken, "type">, owner: number = this.members.ownerOf(entry.item)): Bid {
    const bid = { ...entry, type: "bid", owner } as const;
    this.context.send(EVERYONE, bid);
    return this.enter(this.context.index, bid);
  }

  private enter(server: number, message: Case<FromServer, "bid">): Bid {
    const bid = { ...message, server, lot: lotOf(this.context.game, message) };
    this.contestOf(bid).bids.set(bidderOf(server, bid.avatar), bid);
    this.witnessesOf(bid).add(server);
    if (server !== this.context.index) this.context.send(EVERYONE, { ...message, type: "witness" });
    return bid;
  }

  /** After the members change, two bids can name two owners. Each waits for the other's witness, so they agree. */
  private decide(item: Item, contests: Map<number, Contest>): void {
    const { index, policy } = this.context;
    const bids = [...(contests.get(item.state.generation)?.bids.values() ?? [])];
    if (bids.length === 0) return;
    const winner = policy.winner(bids);
    const witnesses = this.witnessesOf(winner);
    if (winner.owner === index && this.members.others.every((server) => witnesses.has(server))) {
      this.give(item, winner, false);
    }
  }

  private give(item: Item, { generation, avatar, team, tick }: Omit<Taken, "type">, atOnce: boolean): void {
    const { context } = this;
    const taken = { type: "taken", item: item.id, generation, avatar, team, tick: context.tick } as const;
    context.send(EVERYONE, taken);
    this.apply(item, taken);
    this.pay(item, taken);
    context.onEvent?.({ type: "take", avatar, item: item.id, generation, tick, atOnce });
  }

  private apply(item: Item, taken: Taken): void {
    if (this.takingOf(taken)) return;
    const takings = [...(this.takings.get(item.id) ?? []), taken].sort((a, b) => a.generation - b.generation);
    this.takings.set(item.id, takings.slice(-TAKINGS_KEPT));
    if (taken.generation < item.state.generation) return;
    const { game, tick } = this.context;
    const state = item.stateAfter(taken.generation, taken.team);
    item.returnTick = taken.tick + game.ticks(item.rules.returnMs ?? 0);
    this.setState(item, tick >= item.returnTick ? { ...state, present: true } : state);
  }

  private takingOf({ item, generation }: Pick<Taken, "item" | "generation">): Taken | undefined {
    return this.takings.get(item)?.find((taken) => taken.generation === generation);
  }

  private answer(claim: Pick<Taken, "item" | "generation" | "avatar">): void {
    const { avatar, item, generation } = claim;
    const winner = this.takingOf(claim)?.avatar ?? 0;
    const won = winner === avatar;
    this.context.send(addressOf("proxy", this.context.index), {
      type: "outcome",
      avatar,
      item,
      generation,
      won,
      winner,
    });
  }

  private setState(item: Item, state: Item["state"]): void {
    const contests = this.contests.get(item.id);
    item.state = state;
    if (state.present) this.absent.delete(item);
    else this.absent.add(item);
    for (const generation of contests?.keys() ?? []) if (generation < state.generation) contests?.delete(generation);
    if (contests?.size === 0) this.contests.delete(item.id);
    this.context.send(addressOf("proxy", this.context.index), { type: "item", item: item.id, state });
  }

  private contestOf({ item, generation }: Pick<Taken, "item" | "generation">): Contest {
    const contests = this.contests.get(item) ?? new Map<number, Contest>();
    const contest = contests.get(generation) ?? { bids: new Map(), witnesses: new Map() };
    this.contests.set(item, contests.set(generation, contest));
    return contest;
  }

  private witnessesOf(bid: Pick<Taken, "item" | "generation" | "avatar" | "tick">): Set<number> {
    const { witnesses } = this.contestOf(bid);
    const servers = witnesses.get(idOf(bid)) ?? new Set<number>();
    witnesses.set(idOf(bid), servers);
    return servers;
  }
}
