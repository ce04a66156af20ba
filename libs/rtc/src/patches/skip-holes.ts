import type { Association } from "../association.ts";

/** Each FORWARD-TSN draws a SACK and each SACK may draw a FORWARD-TSN, so unpaced they would feed on each other. */
const FORWARD_TSN_INTERVAL_MS = 50;

/**
 * Lets one FORWARD-TSN skip every abandoned chunk. werift stops it at the first chunk that arrived after a hole, so it
 * passes one hole per round trip, and repeats a lost one only on a timeout: under steady loss it falls ever further
 * behind. Here a chunk that has arrived is skipped too, and a SACK that is still behind draws a repeat (RFC 3758 §3.5).
 */
export function skipHoles(sctp: Association): void {
  const advance = sctp.updateAdvancedPeerAckPoint.bind(sctp);
  let announcedAtMs = Number.NEGATIVE_INFINITY;

  sctp.updateAdvancedPeerAckPoint = () => {
    for (const chunk of sctp.sentQueue) {
      if (chunk.acked) sctp.markAbandoned(chunk);
      if (!chunk.abandoned) break;
    }
    const wasPending = sctp.forwardTsnPending;
    advance();
    if (!sctp.forwardTsnChunk || wasPending) return;
    const nowMs = performance.now();
    sctp.forwardTsnPending = nowMs - announcedAtMs >= FORWARD_TSN_INTERVAL_MS;
    if (sctp.forwardTsnPending) announcedAtMs = nowMs;
  };
}
