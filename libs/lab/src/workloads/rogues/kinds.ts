export const ROGUE_KINDS = [
  "falseDelivery",
  "twoFaced",
  "teleports",
  "rewinds",
  "longReach",
  "heldBlows",
  "rapidBlows",
  "withheldVerdicts",
  "falseVerdicts",
  "falseSeals",
  "falseClaims",
  "chatFlood",
] as const;
export type RogueKind = (typeof ROGUE_KINDS)[number];
