import type { Association } from "../association.ts";

/** Carries 200 kB/s over a round trip of 300 ms, and is also the most that a silent peer is sent per timeout. */
const MIN_WINDOW_BYTES = 64 * 1024;

/**
 * Sends at once whatever fits in a window that loss cannot close. werift shrinks its window to as little as one packet,
 * and lets out only two to four packets of a burst before it waits for a SACK. Both turn loss into delay, and the game
 * would rather lose a packet than have it late.
 */
export function keepWindowOpen(sctp: Association): void {
  const transmitOnce = sctp.transmitOnce.bind(sctp);

  sctp.transmitOnce = async () => {
    sctp.cwnd = Math.max(sctp.cwnd, MIN_WINDOW_BYTES);
    const first = sctp.outboundQueue.peek();
    await transmitOnce();
    const next = sctp.outboundQueue.peek();
    if (next && next !== first) sctp.transmitRequested = true;
  };
}
