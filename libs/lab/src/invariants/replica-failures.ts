import type { Host } from "@nearfield/netsim";
import { addressOf } from "@nearfield/protocol";
import { type ItemSpot, isHeld, kindOf } from "@nearfield/rules";
import type { ServerEvent } from "@nearfield/server-core";
import type { OwnedAvatar } from "../observer/truth.ts";
import { messagesBetween, type WireMessage } from "../observer/wiretap.ts";
import type { Stage } from "../stage.ts";
import type { Checker } from "./invariant.ts";

type Pipe = NonNullable<ReturnType<Host["pipes"]["get"]>>;

interface Report {
  readonly server: number;
  readonly event: ServerEvent;
  /** The match room's connection to that replica, which ends when the replica does. */
  readonly pipe: Pipe | undefined;
}

function tellsOf(message: WireMessage, event: ServerEvent): boolean {
  if (event.type === "hit") return message.type === "killed" && message.victim === event.victim;
  return event.type === "take" && message.type === "took" && message.item === event.item;
}

/** A replica stores nothing. This works out exactly what went with one that failed, so that no more is excused. */
export class ReplicaFailures {
  private readonly stage: Stage;
  private readonly checkers: readonly Checker[];
  /** Kills and points that the match room has yet to hear of. */
  private unheard: Report[] = [];
  /** The owner epoch that each avatar's handoffs lead to. */
  private readonly ownerEpochs = new Map<number, number>();

  constructor(stage: Stage, checkers: readonly Checker[]) {
    this.stage = stage;
    this.checkers = checkers;
    const { network, match } = stage;
    const { onDeliver } = network;
    network.onDeliver = (from, to, bytes) => {
      onDeliver?.(from, to, bytes);
      if (to !== match || this.unheard.length === 0) return;
      for (const message of messagesBetween(from.address, to.address, bytes)) {
        const index = this.unheard.findIndex(({ pipe, event }) => pipe?.to === from && tellsOf(message, event));
        if (index >= 0) this.unheard.splice(index, 1);
      }
    };
  }

  /** Call it before the checkers hear of the event. */
  handleServerEvent(server: number, event: ServerEvent): void {
    const { servers, game } = this.stage;
    this.check(servers[server]?.core.avatars ?? []);
    if (event.type === "handoff") this.ownerEpochs.set(event.avatar, (this.ownerEpochs.get(event.avatar) ?? 0) + 1);
    const kind = event.type === "take" && kindOf(game, game.items[event.item] as ItemSpot);
    const scores = kind ? kind.points > 0 || isHeld(kind) : event.type === "hit" && event.fatal;
    if (scores) this.unheard.push({ server, event, pipe: this.pipeTo(server) });
  }

  check(owned: Iterable<OwnedAvatar>): void {
    this.unheard = this.unheard.filter(({ server, event, pipe }) => {
      if (pipe && pipe === this.pipeTo(server)) return true;
      for (const checker of this.checkers) checker.handleLostResult?.(event);
      return false;
    });
    for (const { id, ownerEpoch } of owned) {
      if (ownerEpoch <= (this.ownerEpochs.get(id) ?? 0)) continue;
      this.ownerEpochs.set(id, ownerEpoch);
      for (const checker of this.checkers) checker.handleHeir?.(id);
    }
  }

  private pipeTo(server: number): Pipe | undefined {
    return this.stage.match.pipes.get(addressOf("proxy", server));
  }
}
