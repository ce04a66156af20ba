export interface MetricInfo {
  readonly name: string;
  readonly unit: string;
  readonly definition: string;
}

const TABLE = {
  turnDelayMeanMs: ["ms", "From a player's input event until a client that can see the avatar holds the new intent"],
  turnDelayP99Ms: ["ms", "The 99th percentile of turn delay"],
  turnDelayNearMeanMs: ["ms", "Turn delay for viewers within 8 tiles"],
  turnDelaySameSiteMeanMs: ["ms", "Turn delay for pairs on one proxy"],
  turnDelayLimitMeanMs: ["ms", "The wire time of the direct route for the same pairs"],
  turnDelayNearLimitMeanMs: ["ms", "The wire time of the direct route for the pairs within 8 tiles"],
  turnsSeen: ["count", "Pairs of a turn and a viewer that were timed"],
  turnsDroppedShare: ["share", "Pairs left out because the avatar died or the two parted before the turn arrived"],
  positionErrorMeanTiles: ["tiles", "From where an avatar finally stood at a moment to where a viewer held it"],
  shownErrorMeanTiles: ["tiles", "From where an avatar finally stood at a moment to where a viewer showed it"],
  worstReceiverErrorTiles: ["tiles", "The mean position error of the viewer that fared worst"],
  errorFairness: ["index", "Jain's index of the viewers' mean position errors: 1 when all are equal"],
  missingShare: ["share", "Living avatars inside a view that the viewer did not hold"],
  hitDelayMeanMs: ["ms", "From the tick at which an attack meets its victim until both players show the damage"],
  hitDelaySameSiteMeanMs: ["ms", "Hit delay for pairs on one proxy"],
  hitDelayLimitMeanMs: ["ms", "The wire time from attacker to victim by the direct route, for the same hits"],
  killDelayMeanMs: ["ms", "From the tick at which a fatal attack meets its victim until both players show the death"],
  hitsShown: ["count", "Hits that any client showed"],
  hitsUntimed: ["count", "Hits that stood and are left out of hit delay, since one of the two was never shown them"],
  revokedHitShare: ["share", "Of the hits that any client showed, those that were taken back or did not stand"],
  revokedKillShare: ["share", "The same for deaths"],
  pickups: ["count", "Items taken"],
  contestedPickups: ["count", "Items taken that two or more players had reached"],
  duplicatePickups: ["count", "Items confirmed to two players"],
  revokedPickups: ["count", "Pickups confirmed and later taken back"],
  responseMeanMs: ["ms", "From reaching an item until the player knows whether it has it"],
  unleasedResponseMeanMs: ["ms", "The same, for the attempts that were made without a lease"],
  sameSiteResponseMeanMs: ["ms", "The same, for items that two or more players reached, all at one proxy"],
  deadHeatResponseMeanMs: ["ms", "The same, for players at different proxies who were first in the same tick"],
  instantPickupShare: ["share", "Confirmed pickups that were the player's in 0 ms"],
  farWinShare: ["share", "Of pickups reached in the same tick, the share won by the player with the longer delay"],
  earlierWinShare: ["share", "Of pickups reached one tick apart, the share won by the earlier player"],
  sameTickContests: ["count", "The pickups behind farWinShare"],
  oneTickContests: ["count", "The pickups behind earlierWinShare"],
  localPickupShare: ["share", "Pickups that a replica gave without asking the item's owner"],
  clientAuthorityShare: ["share", "Living avatars' time under client authority"],
  authorityFlipsPerMinute: ["1/min", "Changes of who has the last word on movement, per player"],
  correctionsPerMinute: ["1/min", "Times that a player's own avatar was moved by the server or the proxy, per player"],
  correctionMeanTiles: ["tiles", "How far a correction moved the avatar"],
  inWallShare: ["share", "Time for which a player's own avatar stood in a wall on its own client"],
  proxyWorldShare: ["share", "Mean share of the regions that a proxy holds"],
  proxyWorldShareMax: ["share", "The same for the proxy that holds most"],
  proxyAvatarShare: ["share", "Mean share of the avatars that a proxy holds"],
  fastHandoffs: ["count", "Server changes by the fast path"],
  slowHandoffs: ["count", "Server changes by the slow path"],
  handoffJumpMaxTiles: ["tiles", "The largest shown step in a frame beyond walking pace, just after a handoff"],
  authorityJumpMaxTiles: ["tiles", "The same, just after a change of authority"],
  controlJumpMaxTiles: ["tiles", "The same, for as many avatars picked at random"],
  blinks: ["count", "Times that an avatar well inside a view vanished just after a handoff or a change of authority"],
  kills: ["count", "Deaths in combat"],
  clientUpBytesPerS: ["B/s", "From a client to its proxy, per player, with headers"],
  clientUpPacketsPerS: ["1/s", "From a client to its proxy, per player"],
  clientDownBytesPerS: ["B/s", "From a proxy to a client, per player, with headers"],
  clientDownPacketsPerS: ["1/s", "From a proxy to a client, per player"],
  peerBytesPerS: ["B/s", "Between proxies, in all, with headers"],
  peerPacketsPerS: ["1/s", "Between proxies, in all"],
  serverInBytesPerS: ["B/s", "From proxies to servers and the match room, in all, with headers"],
  serverInPacketsPerS: ["1/s", "From proxies to servers and the match room, in all"],
  serverOutBytesPerS: ["B/s", "From servers and the match room to proxies, in all, with headers"],
  serverOutPacketsPerS: ["1/s", "From servers and the match room to proxies, in all"],
  meshBytesPerS: ["B/s", "Among servers and the match room, in all, with headers"],
  meshPacketsPerS: ["1/s", "Among servers and the match room, in all"],
  cheatsCaughtShare: ["share", "Of the cheating bots that got to try their cheat, those that gained nothing by it"],
  falseViewMaxMs: ["ms", "The longest that an honest proxy showed a rogue's player three tiles off, or a false health"],
  rogueGains: ["count", "Hits and steps that stood for the players of altered proxies, and that no legal input gives"],
  honestStrikes: ["count", "Strikes against players who did not cheat"],
  violations: ["count", "Broken invariants that the mode promises"],
} as const satisfies Record<string, readonly [unit: string, definition: string]>;

export type MetricName = keyof typeof TABLE;

/** The built-in metrics and an extension's. A metric with nothing to go by is `null`. */
export type Metrics = Record<MetricName, number | null> & Record<string, number | null>;

export const METRICS: readonly (MetricInfo & { readonly name: MetricName })[] = Object.entries(TABLE).map(
  ([name, [unit, definition]]) => ({ name: name as MetricName, unit, definition }),
);
