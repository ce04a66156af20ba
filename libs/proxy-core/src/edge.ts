import type { Game } from "@nearfield/rules";
import { Contests } from "./contests.ts";
import { Context } from "./context.ts";
import { Hits } from "./hits.ts";
import type { LocalAvatar } from "./local-avatar.ts";
import { Verdicts } from "./verdicts.ts";

/** A proxy with the parts that decide for its own players. */
export class Edge extends Context {
  /** The avatars whose players are attached here. */
  readonly locals = new Map<number, LocalAvatar>();
  readonly verdicts = new Verdicts(this);
  readonly hits = new Hits(this, this.verdicts, this.locals);
  readonly contests = new Contests(this, this.locals);

  constructor(game: Game, index: number, onPeerDoubt: () => void) {
    super(game, index, onPeerDoubt);
    this.holdings.onVitals = (avatar, vitals) => this.verdicts.handleVitals(avatar, vitals);
  }
}
