export const CHEAT_KINDS = [
  "speed",
  "teleport",
  "walls",
  "rewind",
  "reach",
  "lease",
  "rapidFire",
  "backdate",
  "replay",
  "silentVictim",
  "falseVerdict",
  "decoy",
] as const;

export type CheatKind = (typeof CHEAT_KINDS)[number];

/** Each bot of these kinds is hunted by a marksman, who is one of the honest players. */
export const HUNTED_KINDS: readonly CheatKind[] = ["silentVictim", "falseVerdict", "decoy"];
