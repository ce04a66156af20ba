/** The network that every scene plays on: a server, and a proxy at each of two sites. */
import type { NetworkChange } from "@nearfield/lab";

/** What the sliders set. */
export interface NetworkSliders {
  readonly serverMs: number;
  readonly peerMs: number;
  readonly lossPercent: number;
}

const PEER_UNIT_MS = 100;

export function changeOf({ serverMs, peerMs, lossPercent }: NetworkSliders): NetworkChange {
  return { extraServerMs: serverMs, delayScale: peerMs / PEER_UNIT_MS, loss: lossPercent / 100 };
}

/** As a scenario gives it. */
export function networkOf(sliders: NetworkSliders): object {
  const roundTripsMs = [
    [0, 0, 0],
    [0, 0, PEER_UNIT_MS],
    [0, PEER_UNIT_MS, 0],
  ];
  return { matrix: { sites: ["Server", "A", "B"], roundTripsMs }, proxySites: ["A", "B"], ...changeOf(sliders) };
}
