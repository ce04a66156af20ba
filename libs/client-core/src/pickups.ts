import { type Case, type ClientToProxy, OUTCOME_WITHIN_MS, type ProxyToClient } from "@nearfield/protocol";
import {
  afterAwards,
  guards,
  type ItemSpot,
  type ItemState,
  isAlive,
  isHeld,
  kindOf,
  reaches,
  type Vitals,
  wants,
} from "@nearfield/rules";
import type { Context } from "./context.ts";
import { Lookout } from "./lookout.ts";
import type { ClientEvent } from "./scene.ts";
import { isSeen, type Seen } from "./sighting.ts";

const RETRY_MS = 500;

interface Pending {
  readonly claim: Case<ClientToProxy, "claim">;
  readonly confirmed: boolean;
  /** The proxy has answered it, and the player has been told. */
  readonly answered?: boolean;
}

export interface KnownItem {
  readonly id: number;
  readonly spot: ItemSpot;
  lookTick: number;
  state: ItemState;
  /** This player took this generation, whatever an older state may still say. */
  takenGeneration: number;
  restUntilTick: number;
}

/** The items in view, this player's leases on them, and its claims. */
export class Pickups {
  readonly items = new Map<number, KnownItem>();
  readonly pending = new Map<number, Pending>();
  private readonly leases = new Map<number, { readonly generation: number; readonly untilTick: number }>();
  private readonly context: Context;
  private readonly lookout: Lookout<KnownItem>;

  constructor(context: Context) {
    this.context = context;
    const reachTiles = Math.max(0, ...Object.values(context.game.rules.items).map((kind) => kind.reachTiles));
    this.lookout = new Lookout(context.game, reachTiles, 1);
  }

  isLeased(item: number, tick: number): boolean {
    const lease = this.leases.get(item);
    return (
      lease !== undefined && tick <= lease.untilTick && lease.generation === this.items.get(item)?.state.generation
    );
  }

  handleItem({ item, state }: Case<ProxyToClient, "item">): void {
    const known = this.items.get(item);
    const spot = this.context.game.items[item];
    if (known) known.state = state;
    else if (spot) {
      const added = { id: item, spot, lookTick: -1, state, takenGeneration: -1, restUntilTick: 0 };
      this.items.set(item, added);
      this.lookout.notice(added);
    }
  }

  handleLease({ item, generation, untilTick }: Case<ProxyToClient, "itemLease">): void {
    this.leases.set(item, { generation, untilTick });
  }

  handleOutcome({ item, generation, won }: Case<ProxyToClient, "outcome">, tick: number): void {
    const pending = this.pending.get(item);
    if (pending?.claim.generation !== generation) return;
    this.pending.delete(item);
    this.release(item);
    const known = this.items.get(item);
    if (known) {
      known.takenGeneration = won ? generation : -1;
      known.restUntilTick = tick + this.context.game.ticks(RETRY_MS);
    }
    if (won !== pending.confirmed) this.announce(pending.claim, won ? "confirmed" : "revoked");
    else if (!won && !pending.answered) this.announce(pending.claim, "lost");
  }

  /** The claim stays open until the server has said the same. Either way, the item has gone. */
  handleEdgeOutcome({ item, generation, won, untilTick }: Case<ProxyToClient, "edgeOutcome">, tick: number): void {
    // The server keeps the item for a fixed time past the lease, and a win that is told must outlast an outage that
    // long.
    if (won && tick > untilTick) return;
    const pending = this.pending.get(item);
    if (pending?.claim.generation !== generation || pending.confirmed || pending.answered) return;
    this.pending.set(item, { ...pending, confirmed: won, answered: true });
    const known = this.items.get(item);
    if (known) known.takenGeneration = generation;
    this.announce(pending.claim, won ? "confirmed" : "lost");
  }

  /** After this player's position has been corrected. */
  lookAgain(): void {
    for (const known of this.items.values()) this.lookout.notice(known);
  }

  /** On a new connection. The item's owner knows a claim that it has already granted. */
  handleReturn(): void {
    for (const { claim, confirmed, answered } of this.pending.values())
      this.context.send(confirmed && answered ? { ...claim, leased: true } : claim);
    this.releaseAll();
  }

  releaseAll(): void {
    for (const item of this.leases.keys()) this.release(item);
  }

  /** Gives back the leases that ran out, and claims whatever `self` touches at `tick` if the match is `open`. */
  tick(self: Seen, tick: number, open: boolean): void {
    if (this.leases.size + this.pending.size > 0) this.expire(tick);
    if (!open || this.items.size === 0 || !self.alive) return;
    const at = self.track.positionAt(tick);
    for (const known of this.lookout.look(at, tick, (each) =>
      this.items.get(each.id) === each ? each.spot : undefined,
    )) {
      const { id: item, spot, state } = known;
      if (!reaches(this.context.game, at, spot)) continue;
      if (this.pending.has(item) || tick < known.restUntilTick || known.takenGeneration === state.generation) continue;
      const kind = kindOf(this.context.game, spot);
      if (!wants(kind, state, self.profile.team, this.awarded(self.vitals, false).state)) continue;
      if (!isHeld(kind) || !this.isGuarded(spot, self, tick)) this.claim(item, known, self.track.newest.life, tick);
    }
  }

  /** With the items that were claimed and that the avatar's owner has not counted yet. */
  awarded(vitals: Vitals, confirmedOnly: boolean): Vitals {
    if (this.pending.size === 0) return vitals;
    const due = [...this.pending].filter(([, { confirmed }]) => confirmed || !confirmedOnly);
    return afterAwards(
      this.context.game,
      vitals,
      due.map(([item]) => item),
    );
  }

  private expire(tick: number): void {
    for (const [item, lease] of this.leases) if (tick > lease.untilTick) this.release(item);
    const oldestTick = tick - this.context.game.ticks(OUTCOME_WITHIN_MS);
    for (const { claim } of this.pending.values()) {
      if (claim.tick < oldestTick) this.handleOutcome({ ...claim, type: "outcome", won: false }, tick);
    }
  }

  private claim(item: number, known: KnownItem, life: number, tick: number): void {
    const leased = this.isLeased(item, tick);
    const confirmed = leased || this.context.authority.pickup === "client";
    const claim = { type: "claim", item, generation: known.state.generation, life, tick, leased } as const;
    if (leased) this.leases.delete(item);
    if (confirmed) known.takenGeneration = claim.generation;
    this.pending.set(item, { claim, confirmed });
    this.context.send(claim);
    this.announce(claim, confirmed ? "confirmed" : "pending");
  }

  private release(item: number): void {
    const lease = this.leases.get(item);
    if (!lease) return;
    this.leases.delete(item);
    this.context.send({ type: "release", item, untilTick: lease.untilTick });
  }

  private isGuarded(spot: ItemSpot, self: Seen, tick: number): boolean {
    for (const other of this.context.sightings.values()) {
      if (!isSeen(other) || other.profile.team === self.profile.team || !isAlive(other.vitals.life)) continue;
      if (guards(this.context.game, other.track.positionAt(tick), spot)) return true;
    }
    return false;
  }

  private announce({ item, generation }: Pending["claim"], outcome: Case<ClientEvent, "pickup">["outcome"]): void {
    const spot = this.context.game.items[item] as ItemSpot;
    this.context.emit({ type: "pickup", outcome, item, generation, ...spot });
  }
}
