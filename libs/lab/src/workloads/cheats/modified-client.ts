import type { ClientCore, Seen } from "@nearfield/client-core";
import type { ClientToProxy } from "@nearfield/protocol";
import { type Game, type Intent, type MotionRecord, SEQ_STEP, snap } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Actor } from "../../stage.ts";
import type { Hack } from "./cheat.ts";

/** A game client in a cheater's hands. It has its own connection and nothing more. */
export class ModifiedClient {
  readonly game: Game;
  readonly core: ClientCore;
  /** Sends a message as it is. */
  readonly send: (message: ClientToProxy) => void;
  /** While there is none, the client is honest. */
  hack: Hack | undefined;
  /** When it began to play. */
  joinedTick: number | undefined;
  private readonly actor: Actor;
  private lastSeq = 0;

  /** A `sly` client never admits to having heard an overrule, which denies its proxy the proof of a forged position. */
  constructor(game: Game, actor: Actor, sly: boolean) {
    this.game = game;
    this.actor = actor;
    this.core = actor.host.core.client;
    this.send = this.core.intercept((message) => {
      if (message.type === "record") this.lastSeq = message.record.seq;
      if (sly && this.hack && message.type === "heard") return undefined;
      return this.hack?.rewrite ? this.hack.rewrite(message) : message;
    });
  }

  /** The stamp that an honest action would get now. */
  get tick(): number {
    return this.core.player.tickAt(this.core.matchMs(this.actor.host.nowMs));
  }

  /** Sends a record of its own making, and goes on from there as if it were true. */
  forge({ track }: Seen, at: Point, intent: Intent, tick: number = this.tick): MotionRecord {
    const { seq, epoch, life } = track.newest;
    this.lastSeq = Math.max(this.lastSeq, seq) + SEQ_STEP;
    const record = { seq: this.lastSeq, epoch, life, tick, x: snap(at.x), y: snap(at.y), intent };
    this.core.player.walker?.overrule(record);
    this.send({ type: "record", record });
    return record;
  }
}
