import type { Address } from "@nearfield/protocol";
import { type ItemKind, type ItemSpot, type ItemState, isHeld, type Rival, wants } from "@nearfield/rules";
import type { Body } from "./body.ts";

/** Of each item. A repeated claim gets the same answer by them. */
export const TAKINGS_KEPT = 16;

export interface Claim {
  readonly avatar: number;
  /** All that have passed it on, since its player may have moved while it waits. */
  readonly proxies: Set<Address>;
  readonly generation: number;
  readonly life: number;
  readonly tick: number;
  readonly lot: number;
  /** Set once the claim has been checked against the settled tick. */
  team: number | undefined;
}

export interface ItemLease {
  readonly avatar: number;
  readonly team: number;
  readonly untilTick: number;
}

export interface SharedLease {
  readonly untilTick: number;
  readonly rivals: readonly (Rival & { readonly team: number })[];
}

export class Item {
  readonly id: number;
  readonly kind: string;
  readonly rules: ItemKind;
  readonly x: number;
  readonly y: number;
  readonly region: number;
  state: ItemState = { generation: 0, present: true, team: undefined };
  returnTick = 0;
  /** It stays reserved for the holder past `untilTick`, until the holder reports or the wait runs out. */
  lease: ItemLease | undefined;
  /** The same for several, whose proxies decide. An item has only one of the two. */
  sharedLease: SharedLease | undefined;
  claims: Claim[] = [];
  takings: { readonly avatar: number; readonly generation: number; readonly tick: number }[] = [];

  constructor(id: number, spot: ItemSpot, rules: ItemKind, region: number) {
    this.rules = rules;
    this.id = id;
    this.kind = spot.kind;
    this.x = spot.x;
    this.y = spot.y;
    this.region = region;
  }

  get isSpokenFor(): boolean {
    return this.lease !== undefined || this.sharedLease !== undefined || this.claims.length > 0;
  }

  isWantedBy({ profile, vitals }: Body): boolean {
    return wants(this.rules, this.state, profile.team, vitals.state);
  }

  /** Once `team` has taken that generation.  One that is held stays where it is. */
  stateAfter(generation: number, team: number): ItemState {
    const stays = isHeld(this.rules);
    return { generation: generation + 1, present: stays, team: stays ? team : undefined };
  }
}
