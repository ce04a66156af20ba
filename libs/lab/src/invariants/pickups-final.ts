import { RESERVE_MS } from "@nearfield/rules";
import type { Actor } from "../stage.ts";
import type { Invariant } from "./invariant.ts";

interface Confirmation {
  readonly actor: Actor;
  readonly avatar: number;
  readonly atMs: number;
}

/** One appearance of an item. */
interface Find {
  readonly confirmations: Confirmation[];
  /** A client took it on its own word, or a server gave it on a client's or an altered proxy's. */
  trusted: boolean;
  /** The avatars that a server gave it to, each with whether that server can still tell the others. */
  readonly grants: Map<number, () => boolean>;
}

/**
 * A pickup that a player was told it has is confirmed to nobody else, and is not taken back. Only clients that decide
 * pickups excuse either, or the false seal of an altered proxy whose player was first, or an outage that kept the claim or its grant from being heard while the item was reserved.
 */
export const pickupsFinal: Invariant = (stage, { fail }, outages) => {
  const finds = new Map<string, Find>();
  const nameOf = ({ item, generation }: Record<"item" | "generation", number>): string =>
    `item ${item} (generation ${generation})`;

  function findOf(name: string): Find {
    const find = finds.get(name) ?? { confirmations: [], trusted: false, grants: new Map() };
    finds.set(name, find);
    return find;
  }

  function isRogues(avatar: number): boolean {
    return stage.actors.some(
      ({ host, proxy }) => stage.rogueProxies.has(proxy) && host.core.client.player.avatar === avatar,
    );
  }

  function isExcused({ trusted, grants }: Find, { actor, avatar, atMs }: Confirmation): boolean {
    if (trusted) return true;
    const survives = grants.get(avatar);
    if (survives) return !survives();
    // A page that was closed in an outage never gets its claim through.
    return outages.lastMs >= atMs && (actor.gone || stage.network.nowMs - atMs >= RESERVE_MS);
  }

  return {
    handleServerEvent(server, event) {
      const core = stage.servers[server]?.core;
      if (event.type !== "take" || !core) return;
      const find = findOf(nameOf(event));
      find.trusted ||= core.authority.pickup === "client" || isRogues(event.avatar);
      find.grants.set(event.avatar, () => !stage.isLostReplica(core));
    },

    handleClientEvent(actor, event) {
      if (event.type !== "pickup" || stage.isCheat(actor)) return;
      const { client } = actor.host.core;
      const { avatar } = client.player;
      const name = nameOf(event);
      const find = findOf(name);
      if (event.outcome === "confirmed") {
        find.trusted ||= client.authority.pickup === "client";
        const rival = find.confirmations.find((other) => other.avatar !== avatar && !isExcused(find, other));
        if (rival) fail(name, `was confirmed to avatars ${rival.avatar} and ${avatar}`);
        find.confirmations.push({ actor, avatar, atMs: stage.network.nowMs });
      } else if (event.outcome === "revoked") {
        const own = find.confirmations.findLast((other) => other.actor === actor);
        if (own && !isExcused(find, own)) fail(`${name} at avatar ${avatar}`, "was confirmed and then taken back");
      }
    },
  };
};
