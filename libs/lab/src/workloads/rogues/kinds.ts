export const ROGUE_KINDS = [
  "falseDelivery",
  "twoFaced",
  "teleports",
  "heldBlows",
  "rapidBlows",
  "withheldVerdicts",
  "falseVerdicts",
  "falseClaims",
  "chatFlood",
] as const;
export type RogueKind = (typeof ROGUE_KINDS)[number];
