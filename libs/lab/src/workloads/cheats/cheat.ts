import type { Moment } from "@nearfield/bots";
import type { Seen } from "@nearfield/client-core";
import type { ClassName } from "@nearfield/games/battle";
import type { ClientToProxy } from "@nearfield/protocol";
import type { ModifiedClient } from "./modified-client.ts";
import type { Trial } from "./trial.ts";

/** What one bot does that an honest one would not. */
export interface Hack {
  /** Gets each message that the client was about to send, and returns what goes out in its place, if anything. */
  rewrite?(message: ClientToProxy): ClientToProxy | undefined;
  /** Called ten times a second while the avatar lives. `true` keeps the controls from the bot's ordinary mind. */
  think?(moment: Moment, self: Seen): boolean;
}

export interface Cheat {
  readonly className: ClassName;
  /** Also puts the judges of its kind on the trial. */
  start(client: ModifiedClient, trial: Trial): Hack;
}

/** Bursts of cheating are this far apart, so that a bot tries both with its authority and after losing it. */
export const PAUSE_MS = 2500;
