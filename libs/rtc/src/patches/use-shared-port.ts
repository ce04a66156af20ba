import { Candidate, candidateFoundation, candidatePriority, type RTCIceTransport, StunProtocol } from "werift";
import type { Address } from "../addresses.ts";
import type { Route, SharedPort } from "../shared-port.ts";

/** Private members of werift's ICE agent. */
interface Agent {
  readonly generation: number;
  readonly protocols: StunProtocol[];
  commitLocalCredentials(username: string, password: string): void;
  gatherGeneration(generation: number): Promise<void>;
  ensureProtocol(protocol: StunProtocol): void;
  pairLocalProtocol(protocol: StunProtocol): void;
  appendLocalCandidate(candidate: Candidate): void;
  endLocalCandidates(generation: number): void;
}

/**
 * Replaces one agent's gathering, which would open sockets and ask STUN servers, with a single candidate on the shared
 * port. Returns the function that feeds it datagrams.
 */
export function useSharedPort(ice: RTCIceTransport, port: SharedPort, route: Route): Route["onDatagram"] {
  const agent = ice.connection as unknown as Agent;
  agent.commitLocalCredentials(route.username, route.password);

  const protocol = new StunProtocol();
  const transport = {
    closed: false,
    // Either family.
    addressFamily: 0,
    send: async (datagram: Buffer, to: Address) => port.send(route, datagram, to),
    close: async () => {},
  };
  const { host } = port;
  const priority = candidatePriority("host");
  const candidate = new Candidate(
    candidateFoundation("host", "udp", host),
    1,
    "udp",
    priority,
    host,
    port.port,
    "host",
  );
  // A socket on "::" speaks both families, and the endpoint has already dropped the addresses that it cannot reach.
  candidate.canPairWith = () => true;
  Object.assign(protocol, { transport, localIp: host, localCandidate: candidate });

  agent.gatherGeneration = async (generation) => {
    agent.ensureProtocol(protocol);
    agent.protocols.push(protocol);
    agent.pairLocalProtocol(protocol);
    agent.appendLocalCandidate(candidate);
    agent.endLocalCandidates(generation);
  };
  // biome-ignore lint/complexity/useLiteralKeys: the brackets reach a private method
  return (datagram, from) => protocol["datagramReceived"](datagram, from);
}
