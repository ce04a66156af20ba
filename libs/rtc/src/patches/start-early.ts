import type { Message, RTCIceTransport } from "werift";

/** Private members of werift's ICE agent. */
interface Agent {
  readonly iceLite: boolean;
  readonly nominated: unknown;
  /** Whether the separate check that nominates to a lite peer is taken care of. */
  liteNominating: boolean;
  usesSemiAggressiveNomination(): boolean;
  checkIncoming(request: Message, ...rest: unknown[]): void;
}

/**
 * Takes the first signed check for a nomination, so that DTLS starts at once. Chromium nominates only with a later
 * check, which over a long round trip it sends after 3 s. A true nomination of another address still takes over. An
 * offerer nominates with its first check, as Firefox does, and so is ready when DTLS starts.
 */
export function startEarly(ice: RTCIceTransport): void {
  const agent = ice.connection as unknown as Agent;
  const checkIncoming = agent.checkIncoming.bind(agent);

  agent.usesSemiAggressiveNomination = () => {
    agent.liteNominating = true;
    return !agent.iceLite;
  };
  agent.checkIncoming = (request, ...rest) => {
    if (agent.iceLite && !agent.nominated) request.setAttribute("USE-CANDIDATE", null);
    checkIncoming(request, ...rest);
  };
}
