import { addressOf, BRIDGE_MS, type Case, type FromServer } from "@nearfield/protocol";
import { Body } from "./body.ts";
import type { Context } from "./context.ts";

/** The avatars just past this server's borders, as their owners tell of them. */
export class Shadows {
  /** The owners of those that were dropped. */
  private readonly lastSeen = new Map<number, { readonly server: number; readonly tick: number }>();
  private readonly context: Context;

  constructor(context: Context) {
    this.context = context;
  }

  ownerOf(avatar: number): number | undefined {
    return this.context.bodies.get(avatar)?.owner ?? this.lastSeen.get(avatar)?.server;
  }

  handle(from: number, message: Case<FromServer, "avatar" | "record" | "vitals" | "gone">): void {
    const { game, bodies, index, tick } = this.context;
    const shadow = bodies.get(message.type === "avatar" ? message.snapshot.id : message.avatar);
    if (shadow?.owner === index) return;
    if (message.type === "record") {
      if (shadow?.track.add(message.record)) this.show(message);
    } else if (message.type === "avatar") {
      const { snapshot } = message;
      if (snapshot.ownerEpoch < (shadow?.ownerEpoch ?? 0)) return;
      const body = shadow ?? new Body(game, snapshot, from);
      for (const record of snapshot.records) body.track.add(record);
      const { ownerEpoch, home, region, vitals } = snapshot;
      Object.assign(body, { owner: from, ownerEpoch, home, region, vitals, expiresTick: Number.POSITIVE_INFINITY });
      bodies.set(body.id, body);
      this.show(message);
    } else if (shadow && message.ownerEpoch >= shadow.ownerEpoch) {
      if (message.type === "vitals") {
        shadow.vitals = message.vitals;
        this.show(message);
      } else if (message.to !== undefined) this.bridge(shadow);
      else shadow.expiresTick = tick;
    }
  }

  /** Lets a shadow go unless an owner lists it soon. */
  bridge(shadow: Body, ms: number = BRIDGE_MS): void {
    shadow.expiresTick = Math.min(shadow.expiresTick, this.context.tick + this.context.game.ticks(ms));
  }

  letGo(server: number, ms?: number): void {
    for (const body of this.context.bodies.values()) if (body.owner === server) this.bridge(body, ms);
  }

  /** A replica's proxy has only its own server, which therefore passes on what it hears. */
  show(message: FromServer): void {
    if (this.context.members) this.context.send(addressOf("proxy", this.context.index), message);
  }

  drop(shadow: Body): void {
    this.lastSeen.set(shadow.id, { server: shadow.owner, tick: this.context.tick });
    this.context.bodies.delete(shadow.id);
    this.show({ type: "gone", avatar: shadow.id, ownerEpoch: shadow.ownerEpoch, to: undefined });
  }

  forget(avatar: number): void {
    this.lastSeen.delete(avatar);
  }

  forgetBefore(oldestTick: number): void {
    for (const [avatar, { tick }] of this.lastSeen) if (tick < oldestTick) this.lastSeen.delete(avatar);
  }
}
