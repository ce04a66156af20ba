/** Times that the two ends of a connection, or two kinds of core, must agree on. */
import { KEEPALIVE_MS } from "./link.ts";

/** Lets a busy link between proxies put several messages in a packet, at a cost that nobody can feel. */
export const PEER_GAP_MS = 4;
/** A peer that has not answered for this long does not count as live, until it does. */
export const PEER_DOUBT_MS = 2.5 * KEEPALIVE_MS;
export const PEER_RECONNECT_MS = 15_000;
/** An avatar outlives its owner's listing by this long, as a shadow or in a view, which bridges a handoff. */
export const BRIDGE_MS = 1500;
/** How long a claim waits for its outcome: longer than an item stays reserved, and than a player has to come back. */
export const OUTCOME_WITHIN_MS = 40_000;
