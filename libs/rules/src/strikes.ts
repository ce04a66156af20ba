/** What a proxy can prove from a client's own words. Silence and lateness prove nothing. */
export const OFFENCES = ["position", "reach", "lease", "rate", "date", "replay"] as const;
export type Offence = (typeof OFFENCES)[number];

/** From this many strikes on, the server decides everything for a player. */
export const STRIKES_TO_DISTRUST = 3;
export const STRIKES_TO_REMOVE = 10;
