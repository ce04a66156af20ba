import type { ClientCore } from "@nearfield/client-core";
import { type Offence, STRIKES_TO_DISTRUST, STRIKES_TO_REMOVE } from "@nearfield/rules";
import type { ServerEvent } from "@nearfield/server-core";
import type { OwnedAvatar } from "../../observer/truth.ts";
import type { Actor, Stage } from "../../stage.ts";
import type { CheatKind } from "./kinds.ts";

/** The world at one tick of the true clock. */
export interface Evidence {
  readonly tick: number;
  readonly owned: ReadonlyMap<number, OwnedAvatar>;
  /** The honest clients. */
  readonly witnesses: readonly ClientCore[];
}

/** It reads servers and witnesses, never changes them, and takes no proxy's word or strike as a sign of anything. */
export interface Judge {
  look?(evidence: Evidence): void;
  handleServerEvent?(server: number, event: ServerEvent): void;
}

/** The case against one cheating bot. */
export class Trial {
  readonly kind: CheatKind;
  readonly stage: Stage;
  readonly actor: Actor;
  readonly judges: Judge[] = [];
  /** The honest archer who hunts it, if its cheat needs arrows. */
  marksman: Actor | undefined;
  /** Only those that would have gained it something, had they been believed. */
  attempts = 0;
  /** What it gained, in words, by a name for each occasion. */
  readonly gains = new Map<string, string>();
  /** The match time at which its latest packet reached its proxy. */
  heardMs = 0;
  /** The match room's own list, kept past the player's removal. */
  strikes: readonly Offence[] = [];

  constructor(kind: CheatKind, stage: Stage, actor: Actor) {
    this.kind = kind;
    this.stage = stage;
    this.actor = actor;
  }

  get avatar(): number {
    return this.actor.host.core.client.player.avatar;
  }

  get fate(): "trusted" | "distrusted" | "removed" {
    if (this.strikes.length >= STRIKES_TO_REMOVE) return "removed";
    return this.strikes.length >= STRIKES_TO_DISTRUST ? "distrusted" : "trusted";
  }

  /** A bot that never got to try shows nothing either way. */
  get tried(): boolean {
    return this.attempts > 0 || this.gains.size > 0;
  }

  get caught(): boolean {
    return this.tried && this.gains.size === 0;
  }
}
