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
