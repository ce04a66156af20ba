/** Two threads wait for the same peer, each on its own port. A number that they share says which one serves it. */
import type { Twin } from "../connection.ts";

/** A worker that is reached, but is in the middle of other handshakes, should still win. */
const HEAD_START_MS = 150;

export const Winner = { none: 0, main: 1, worker: 2 } as const;

export function wins(race: Int32Array, runner: number): boolean {
  const earlier = Atomics.compareExchange(race, 0, Winner.none, runner);
  return earlier === Winner.none || earlier === runner;
}

export function workerGate(race: Int32Array): Required<Twin>["gate"] {
  return (pass) => wins(race, Winner.worker) && pass();
}

/** Holds the first datagram for the worker's head start, and drops others meanwhile. */
export function mainGate(race: Int32Array): Required<Twin>["gate"] {
  let held = false;
  return (pass) => {
    if (Atomics.load(race, 0) === Winner.main) pass();
    else if (!held) setTimeout(() => wins(race, Winner.main) && pass(), HEAD_START_MS);
    held = true;
  };
}
