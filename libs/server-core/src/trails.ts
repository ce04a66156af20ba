import { addressOf, type JournalTable, MATCH, struct, uint } from "@nearfield/protocol";
import type { Context } from "./context.ts";

interface Trail {
  readonly server: number;
  readonly tick: number;
}

/** Where this server has lately handed each avatar to, so that what still comes for it can follow. */
export class Trails {
  private readonly trails: Map<number, Trail>;
  private readonly table: JournalTable<Trail>;
  private readonly context: Context;

  constructor(context: Context) {
    this.context = context;
    this.table = context.room.journal.table("trail", struct({ server: uint, tick: uint }));
    this.trails = new Map(this.table.saved().map(([avatar, trail]) => [Number(avatar), trail]));
  }

  serverOf(avatar: number): number | undefined {
    return this.trails.get(avatar)?.server;
  }

  lay(avatar: number, server: number): void {
    const trail = { server, tick: this.context.tick };
    this.trails.set(avatar, trail);
    this.table.note(avatar, () => trail);
  }

  forget(avatar: number): void {
    if (this.trails.delete(avatar)) this.table.note(avatar, () => undefined);
  }

  forgetTo(server: number): void {
    for (const [avatar, trail] of this.trails) if (trail.server === server) this.forget(avatar);
  }

  forgetBefore(oldestTick: number): void {
    const { tick, startTick, room } = this.context;
    for (const [avatar, trail] of this.trails) {
      // Until the match room has heard of a handoff, orders come here. While a room is away, it may not have.
      const heard = room.connected.has(MATCH) && room.connected.has(addressOf("server", trail.server));
      if (!heard) this.trails.set(avatar, { ...trail, tick });
      else if (Math.max(trail.tick, startTick) < oldestTick) this.forget(avatar);
    }
  }
}
