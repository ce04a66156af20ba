import type { Game } from "./game.ts";

/** Contact, contests and hits for a tick are settled at most this long after it. What comes later is re-dated. */
export const SETTLE_CAP_MS = 250;

/** How far back a proxy lets an intent be dated, which is as long as it goes on waiting for a silent client. */
export const BACKDATE_MS = 1250;

/** An attack that has hurt nobody this long after its tick never will, whatever held it or its verdict up. */
export const ATTACK_LAPSE_MS = 4000;

/** How much of a track's past proxies and servers keep, for whatever arrives late. */
export const HISTORY_MS = 15_000;

/** At each checkpoint a server has every record so far, steps every avatar, renews leases and sends digests. */
export const CHECKPOINT_MS = 320;

/** The last checkpoint up to `tick`. */
export function checkpointAt(game: Game, tick: number): number {
  return tick - (tick % game.ticks(CHECKPOINT_MS));
}

/** The tick that begins next, with which an action is stamped. */
export function nextTickAt({ tickMs }: Game, matchMs: number): number {
  return Math.floor(matchMs / tickMs) + 1;
}

/** How long to sleep at `matchMs` so as to wake just inside `tick`, and never so briefly that a driver spins. */
export function waitMsFor({ tickMs }: Game, tick: number, matchMs: number): number {
  return Math.max(0.5, tick * tickMs - matchMs + 0.01);
}
