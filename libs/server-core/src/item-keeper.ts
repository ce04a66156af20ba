import { type Address, type Case, type FromServer, type ProxyToServer, WireError } from "@nearfield/protocol";
import { guards, isHeld, kindOf } from "@nearfield/rules";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import { Item } from "./item.ts";
import type { OwnerCommands } from "./owner-commands.ts";

/** How a server looks after the items of its regions, which for a replica is all of them. Each topology has its way. */
export abstract class ItemKeeper {
  readonly all = new Map<number, Item>();
  protected readonly context: Context;
  private readonly ownerCommands: OwnerCommands;
  private readonly byRegion: Map<number, Item[]>;

  constructor(context: Context, ownerCommands: OwnerCommands) {
    this.ownerCommands = ownerCommands;
    this.context = context;
    const { game, index } = context;
    for (const [id, spot] of game.items.entries()) {
      const region = game.regions.at(spot.x, spot.y);
      if (game.owners[region] === index) this.all.set(id, new Item(id, spot, kindOf(game, spot), region));
    }
    this.byRegion = Map.groupBy(this.all.values(), (item) => item.region);
  }

  abstract handleClaim(proxy: Address, claim: Case<ProxyToServer, "claim">): void;
  abstract handleRelease(proxy: number, release: Case<ProxyToServer, "release">): void;
  abstract handleSeal(proxy: number, seal: Case<ProxyToServer, "seal">): void;
  abstract settle(): void;
  /** For a new round. */
  abstract reset(): void;

  snapshotOf(region: number): FromServer[] {
    return (this.byRegion.get(region) ?? []).map(({ id, state }) => ({ type: "item", item: id, state }));
  }

  /** The avatar's owner counts what it gives, and the match room its points and who holds it. */
  protected pay(
    { id: item, rules }: Item,
    { avatar, team, generation }: Record<"avatar" | "team" | "generation", number>,
  ): void {
    const { context } = this;
    if (rules.award) this.ownerCommands.give(avatar, { type: "award", item });
    if (rules.points > 0 || isHeld(rules))
      context.tellMatch({ type: "took", round: context.round.number, avatar, team, item, generation });
  }

  protected itemOf(id: number): Item {
    const item = this.all.get(id);
    if (!item) throw new WireError("not an item of this server");
    return item;
  }

  /** An enemy near a held item keeps it from being taken. */
  protected isGuarded(item: Item, taker: Body): boolean {
    if (!isHeld(item.rules)) return false;
    const { game, tick } = this.context;
    return this.context
      .around(item, item.rules.guardTiles)
      .some(
        ({ profile, alive, track }) =>
          profile.team !== taker.profile.team && alive && guards(game, track.positionAt(tick), item),
      );
  }
}
