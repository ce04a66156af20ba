import type { Association } from "../association.ts";

const INITIAL_TIMEOUT_SECONDS = 0.5;

/** werift waits 3 s to repeat any of the four packets that start SCTP, which a joining player would sit through. */
export function retryStartSooner(sctp: Association): void {
  sctp.rto = INITIAL_TIMEOUT_SECONDS;
}
