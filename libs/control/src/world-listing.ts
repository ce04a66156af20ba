import type { GameSpec } from "@nearfield/rules";
import { checkVersion } from "./version.ts";

export interface ListedProxy {
  readonly id: number;
  readonly name: string;
  /** Its own HTTP port, if it has one that players may call. */
  readonly url?: string | undefined;
}

/** Under this path the world offers a proxy's `/ping`, `/rtc` and `/ws`. */
export function relayPathOf(proxy: number): string {
  return `/relay/${proxy}`;
}

/** Round trips as a proxy reports them, from which a page guesses the nearest without calling them all. */
export interface ProxyDistances {
  readonly proxy: number;
  /** Nothing before its first report. */
  readonly worldMs?: number | undefined;
  /** By id, for those that it has a link to. */
  readonly peersMs: Readonly<Record<number, number>>;
}

/** A module for pages, in a world that plays a game of its host's own. No proxy ever asks for it. */
export const GAME_SCRIPT_PATH = "/game.js";

/** `GET /world.json`. */
export interface WorldListing {
  readonly protocol: number;
  /** New with each match room, and so with each origin of the match clock. */
  readonly id: string;
  readonly spec: GameSpec;
  /** Tickets are given only for the join code. */
  readonly locked: boolean;
  /** Those in the match room right now, but for any that is draining. */
  readonly proxies: readonly ListedProxy[];
  readonly distances: readonly ProxyDistances[];
}

export async function fetchListing(worldUrl: string): Promise<WorldListing> {
  const response = await fetch(`${worldUrl}/world.json`, { signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw new Error(`${worldUrl} answered ${response.status}`);
  const listing = (await response.json()) as WorldListing;
  checkVersion(worldUrl, listing);
  return listing;
}
