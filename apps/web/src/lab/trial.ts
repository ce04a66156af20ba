/** A scene in one mode, on the production cores and the virtual network. */
import type { Scene, SceneAvatar } from "@nearfield/client-core";
import type { Actor, Stage } from "@nearfield/lab";
import type { Mode } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { NetworkSliders } from "./network-sliders.ts";
import { type Packet, PacketLog } from "./packet-log.ts";
import type { ReadingKey } from "./readings.ts";

export const DUPLICATE_SHOWN_MS = 1800;
const SAMPLE_MS = 250;
export const HISTORY_MS = 30_000;

export interface PlayerView {
  readonly site: number;
  /** As the spectator has it. */
  readonly shown: SceneAvatar;
  /** Where its own player has it at the same instant. */
  readonly truth: Point;
  readonly leaseLeftMs: number;
}

export interface Duplicate extends Point {
  readonly atMs: number;
}

/** A sword's blow, at the place where it lands. */
export interface Swing extends Point {
  readonly facing: number;
  readonly atMs: number;
  /** When both of its players held the damage. */
  readonly heldMs: number | undefined;
}

export interface FieldView {
  readonly nowMs: number;
  readonly players: readonly PlayerView[];
  readonly treasures?: readonly (Point & { readonly leased: boolean })[];
  /** The treasures that some player has reached, and waits for the server's word on. */
  readonly asked?: readonly Point[];
  readonly duplicates?: readonly Duplicate[];
  readonly signs?: readonly (Point & { readonly text: string })[];
  readonly swings?: readonly Swing[];
}

export interface RouteView {
  readonly nowMs: number;
  readonly packets: readonly Packet[];
  /** In the order of their addresses. */
  readonly clients: readonly { readonly site: number; readonly spectator: boolean }[];
}

export type Readings = { readonly [Key in ReadingKey]?: number | undefined };

export interface Sample extends Readings {
  readonly mode: Mode;
  readonly atMs: number;
}

export function sceneOf({ host }: Actor): Scene | undefined {
  return host.core.client.scene(host.nowMs);
}

export abstract class Trial {
  readonly mode: Mode;
  readonly samples: Sample[] = [];
  protected readonly stage: Stage;
  protected readonly packets: PacketLog;
  protected spectator!: Actor;

  constructor(mode: Mode, stage: Stage) {
    this.mode = mode;
    this.stage = stage;
    this.packets = new PacketLog(stage.network);
  }

  abstract get done(): boolean;
  abstract runFor(ms: number): void;
  abstract setSliders(sliders: NetworkSliders): void;
  abstract field(): FieldView;
  protected abstract read(): Readings;

  routes(): RouteView {
    const clients = this.stage.actors.map((actor) => ({ site: actor.proxy, spectator: actor === this.spectator }));
    return { nowMs: this.nowMs, packets: this.packets.recent(), clients };
  }

  protected get nowMs(): number {
    return this.stage.network.nowMs;
  }

  /** Seats the spectator, plays on unseen until `startMs`, and takes samples from then on. */
  protected begin(startMs: number): void {
    this.spectator = this.stage.join(0, { join: { spectator: true } });
    this.runFor(startMs - this.nowMs);
    this.every(SAMPLE_MS, () => {
      this.samples.push({ mode: this.mode, atMs: this.nowMs - startMs, ...this.read() });
      if (this.samples.length > HISTORY_MS / SAMPLE_MS) this.samples.shift();
    });
  }

  protected players(): PlayerView[] {
    const seen = sceneOf(this.spectator);
    return this.stage.actors.flatMap((actor) => {
      const self = sceneOf(actor)?.self;
      const shown = seen?.avatars.find(({ id }) => id === self?.avatar.id);
      return self && shown ? { site: actor.proxy, shown, truth: self.avatar, leaseLeftMs: self.leaseLeftMs } : [];
    });
  }

  protected every(periodMs: number, action: () => void): void {
    action();
    this.stage.network.agenda.at(this.nowMs + periodMs, () => this.every(periodMs, action));
  }
}
