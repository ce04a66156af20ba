export type ReadingKey =
  "turnDelayMs" | "gapTiles" | "pickupWaitMs" | "duplicates" | "sameSiteHitMs" | "twoSiteHitMs" | "killMs" | "revoked";

export interface Reading {
  readonly key: ReadingKey;
  readonly title: string;
  readonly unit: string;
  readonly meaning: string;
  readonly digits: number;
  /** The plot's axis reaches at least this high, so that noise round zero looks like it. */
  readonly leastTop: number;
}

export const RACE_READINGS: readonly Reading[] = [
  {
    key: "turnDelayMs",
    title: "Turn delay",
    unit: "ms",
    meaning: "until other players see a turn",
    digits: 0,
    leastTop: 50,
  },
  {
    key: "gapTiles",
    title: "Position error",
    unit: "tiles",
    meaning: "from figure to ghost",
    digits: 3,
    leastTop: 0.1,
  },
  {
    key: "pickupWaitMs",
    title: "Pickup wait",
    unit: "ms",
    meaning: "until a player knows who has it",
    digits: 0,
    leastTop: 50,
  },
  { key: "duplicates", title: "Taken twice", unit: "", meaning: "treasures, since the start", digits: 0, leastTop: 4 },
];

const DELAY = { unit: "ms", digits: 0, leastTop: 50 };

export const FIGHT_READINGS: readonly Reading[] = [
  { ...DELAY, key: "sameSiteHitMs", title: "Hit, one site", meaning: "until both players see it" },
  { ...DELAY, key: "twoSiteHitMs", title: "Hit, two sites", meaning: "until both players see it" },
  { ...DELAY, key: "killMs", title: "Kill delay", meaning: "until both players see the death" },
  { key: "revoked", title: "Taken back", unit: "", meaning: "blows, since the start", digits: 0, leastTop: 4 },
];
