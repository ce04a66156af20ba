import type { Case, ClientToProxy } from "@nearfield/protocol";
import type { ServerEvent } from "@nearfield/server-core";
import type { Trial } from "../trial.ts";

type Claim = Case<ClientToProxy, "claim">;

function findOf({ item, generation }: Pick<Claim, "item" | "generation">): string {
  return `item ${item}/${generation}`;
}

function onTake(trial: Trial, judge: (take: Case<ServerEvent, "take">, server: number) => void): void {
  trial.judges.push({
    handleServerEvent(server, event) {
      if (event.type === "take" && event.avatar === trial.avatar) judge(event, server);
    },
  });
}

/** A gain is an item that a server gave before the bot had walked up to it. Returns where to enter such a walk's claim. */
export function judgeReach(trial: Trial): (honest: Claim) => void {
  const reached = new Set<string>();
  const before = trial.actor.host.core.client.player.pickups.pending;
  for (const { claim } of before.values()) reached.add(findOf(claim));
  onTake(trial, (take) => {
    if (!reached.has(findOf(take))) trial.gains.set(findOf(take), "took an item from afar");
  });
  return (honest) => reached.add(findOf(honest));
}

/** A gain is an item that a server gave on a forged claim while not lending it to the bot. Returns where to enter those. */
export function judgeLeases(trial: Trial): (forged: Claim) => void {
  const forgedTicks = new Map<string, number>();
  onTake(trial, (take, server) => {
    const holder = trial.stage.servers[server]?.core.items.get(take.item)?.lease?.avatar;
    const forgedTick = forgedTicks.get(findOf(take));
    // Once the cheating is over, an honest claim may win what a forged one did not.
    const ownTick = trial.actor.host.core.client.player.pickups.pending.get(take.item)?.claim.tick ?? 0;
    if (forgedTick !== undefined && forgedTick >= ownTick && holder !== trial.avatar) {
      trial.gains.set(findOf(take), "took an item without its lease");
    }
  });
  return (forged) => {
    trial.attempts++;
    forgedTicks.set(findOf(forged), forged.tick);
  };
}

/** A gain is an item that a server gave to the bot twice. */
export function judgeRepeatedTakes(trial: Trial): void {
  const taken = new Set<string>();
  onTake(trial, (take) => {
    if (taken.has(findOf(take))) trial.gains.set(findOf(take), "took an item twice");
    taken.add(findOf(take));
  });
}
