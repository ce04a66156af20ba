import type { Address } from "@nearfield/protocol";
import type { ItemKind, ItemSpot, ItemState } from "@nearfield/rules";

export interface Claim {
  readonly avatar: number;
  readonly proxy: Address;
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

/** An item of one of this server's regions. It never changes owner. */
export class Item {
  readonly id: number;
  readonly kind: ItemKind;
  readonly x: number;
  readonly y: number;
  readonly region: number;
  state: ItemState = { generation: 0, present: true, team: undefined };
  returnTick = 0;
  /** It stays reserved for the holder past `untilTick`, until the holder reports or the wait runs out. */
  lease: ItemLease | undefined;
  claims: Claim[] = [];
  /** Its last few takings, by which a repeated claim gets the same answer. */
  takings: { readonly avatar: number; readonly generation: number; readonly tick: number }[] = [];

  constructor(id: number, spot: ItemSpot, region: number) {
    this.id = id;
    this.kind = spot.kind;
    this.x = spot.x;
    this.y = spot.y;
    this.region = region;
  }
}
