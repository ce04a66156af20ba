import type { Address, Case, FromServer, ProxyToServer } from "@nearfield/protocol";
import { distance, ITEMS, type ItemKind, type ItemSpot, type ItemState } from "@nearfield/rules";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";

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

/** How a server looks after items, which differs by topology. */
export interface ItemKeeper {
  readonly all: ReadonlyMap<number, Item>;
  snapshotOf(region: number): FromServer[];
  handleClaim(proxy: Address, claim: Case<ProxyToServer, "claim">): void;
  handleRelease(release: Case<ProxyToServer, "release">): void;
  settle(): void;
  /** For a new round. */
  reset(): void;
}

/** An enemy near a flag keeps it from being taken. */
export function isGuarded({ living }: Context, item: Item, taker: Body): boolean {
  if (item.kind !== "flag") return false;
  const { guardTiles } = ITEMS[item.kind];
  const enemies = living.within(item, guardTiles).filter((other) => other.profile.team !== taker.profile.team);
  return enemies.some((enemy) => enemy.alive && distance(enemy, item) <= guardTiles);
}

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
