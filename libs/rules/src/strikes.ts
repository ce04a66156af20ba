/** What a proxy can prove from a client's own words. Silence and lateness prove nothing. */
export const OFFENCES = ["position", "reach", "lease", "rate", "date", "replay"] as const;
export type Offence = (typeof OFFENCES)[number];

/** From this many strikes on, the server decides everything for a player. */
export const STRIKES_TO_DISTRUST = 3;
export const STRIKES_TO_REMOVE = 10;

/** What a server can prove from a proxy's own words, and no client can make an honest proxy say. */
export const PROXY_OFFENCES = ["position", "attack"] as const;
export type ProxyOffence = (typeof PROXY_OFFENCES)[number];

/** Until `untilTick` the proxy decides nothing, and its players' records and attacks reach others through the server. */
export interface Blame {
  readonly proxy: number;
  readonly offence: ProxyOffence;
  readonly untilTick: number;
}

export const BLAME_MS = 30 * 60_000;

export function isBlamed(blames: readonly Blame[], proxy: number, tick: number): boolean {
  return blames.length > 0 && blames.some((blame) => blame.proxy === proxy && tick <= blame.untilTick);
}
