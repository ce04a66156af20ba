import { type Address, advertisedHosts, canReach, hostFacing } from "./addresses.ts";
import type { RtcChannel } from "./channel.ts";
import { Connection, type Twin } from "./connection.ts";
import { askingForCore, readSdp, SdpError, writeSdp } from "./sdp.ts";
import { newCredentials, SharedPort } from "./shared-port.ts";

export interface RtcEndpointOptions {
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
  /** The IP address that answers name in place of `host`, behind a NAT that forwards the same port. */
  readonly publicAddress?: string | undefined;
  /** From `offer` or `answer` until the channel opens. 15 s by default. */
  readonly handshakeTimeoutMs?: number | undefined;
  /** With nothing heard from the peer. 15 s by default: ICE's own keepalives come up to 6 s apart. */
  readonly idleTimeoutMs?: number | undefined;
}

export interface AnswerOptions extends Twin {
  /** The IP address that the offer came from. Only a caller on an internal network is told an internal address. */
  readonly caller?: string | undefined;
  /** Says whom the answer is from and for, in letters, digits, "+" and "/". It begins the ICE username. */
  readonly label?: string | undefined;
}

export interface RtcAnswer {
  readonly sdp: string;
  readonly channel: RtcChannel;
}

export interface RtcOffer {
  readonly sdp: string;
  readonly channel: RtcChannel;
  /**
   * Starts connecting. If the answer is unusable, closes the channel and rejects. With a `label` it takes only an
   * answer that was made with it, so that nobody can pass on a third party's answer as its own.
   */
  accept(answerSdp: string, label?: string): Promise<void>;
}

const DEFAULT_TIMEOUT_MS = 15_000;

/**
 * WebRTC data channels on one UDP port, with no STUN server and no mDNS.
 *
 * Channels are told apart by remote address, so two endpoints share at most one at a time: only one of them should
 * offer, both should close the old channel before making another, and each Node client needs an endpoint of its own.
 */
export class RtcEndpoint {
  readonly #port: SharedPort;
  readonly #hosts: readonly string[];
  readonly #options: RtcEndpointOptions;
  readonly #connections = new Set<Connection>();
  #closed: Promise<void> | undefined;

  /** Rejects with `code: "EADDRINUSE"` and a message fit to print if the port is taken. */
  static listen(options: RtcEndpointOptions): Promise<RtcEndpoint> {
    return SharedPort.serve(options.host, options.port, (port) => new RtcEndpoint(port, options));
  }

  protected constructor(port: SharedPort, options: RtcEndpointOptions) {
    this.#port = port;
    this.#options = options;
    this.#hosts = advertisedHosts(port.host, options.publicAddress);
  }

  get port(): number {
    return this.#port.port;
  }

  /** Answers as ICE lite: nothing is sent until the peer's own signed request arrives. A bad offer is an `SdpError`. */
  async answer(offerSdp: string, { caller, label, ...twin }: AnswerOptions = {}): Promise<RtcAnswer> {
    const offer = readSdp(offerSdp);
    if (offer.lite) throw new SdpError("The offering side must do full ICE");
    const connection = this.#connect(true, { credentials: newCredentials(label), ...twin });
    return closingOnError(connection, async () => {
      await connection.describeRemote("offer", { ...offer, candidates: [] });
      const local = await connection.describeLocal();
      return { sdp: writeSdp({ ...local, candidates: await this.#candidatesFor(caller) }), channel: connection };
    });
  }

  /** Offers as full ICE, to another endpoint's `answer`. `core` asks a pool for that core's port and no other. */
  async offer(core?: number): Promise<RtcOffer> {
    const connection = this.#connect(false);
    const local = await closingOnError(connection, () => connection.describeLocal());
    const sdp = writeSdp({ ...local, candidates: [] });
    return {
      sdp: core === undefined ? sdp : askingForCore(sdp, core),
      channel: connection,
      accept: (answerSdp, label = "") => closingOnError(connection, () => this.#accept(connection, answerSdp, label)),
    };
  }

  /** Closes every channel, telling its peer, and then the port. */
  close(): Promise<void> {
    // Deferred, so that an `onClose` callback already finds the endpoint closed.
    this.#closed ??= Promise.resolve().then(async () => {
      const connections = [...this.#connections];
      for (const connection of connections) connection.close();
      await Promise.all(connections.map((connection) => connection.released));
      await this.#port.close();
    });
    return this.#closed;
  }

  async #candidatesFor(caller = ""): Promise<Address[]> {
    const near = this.#options.publicAddress === undefined && (await hostFacing(this.#port.host, caller));
    return [...new Set([...(near ? [near] : []), ...this.#hosts])].map((host) => [host, this.port]);
  }

  #connect(lite: boolean, twin?: Twin): Connection {
    if (this.#closed) throw new Error("The endpoint is closed");
    const { handshakeTimeoutMs = DEFAULT_TIMEOUT_MS, idleTimeoutMs = DEFAULT_TIMEOUT_MS } = this.#options;
    const connection = new Connection(this.#port, { ...twin, lite, handshakeTimeoutMs, idleTimeoutMs });
    this.#connections.add(connection);
    connection.released.then(() => this.#connections.delete(connection));
    return connection;
  }

  async #accept(connection: Connection, answerSdp: string, label: string): Promise<void> {
    const answer = readSdp(answerSdp);
    if (!answer.username.startsWith(label)) throw new SdpError("The answer was made for another pair of peers");
    const candidates = answer.candidates.filter(([host]) => canReach(this.#port.host, host));
    if (candidates.length === 0) throw new SdpError(`The answer has no address that ${this.#port.host} can reach`);
    const free = candidates.filter((address) => this.#port.probe(connection.route, address, answer.password));
    if (free.length === 0) throw new Error("This endpoint already has a channel to that address");
    await connection.describeRemote("answer", { ...answer, candidates: free });
  }
}

async function closingOnError<T>(connection: Connection, step: () => Promise<T>): Promise<T> {
  const requireLive = () => {
    if (connection.state === "closed") throw new Error("The channel closed during signalling");
  };
  try {
    requireLive();
    const result = await step();
    requireLive();
    return result;
  } catch (error) {
    connection.close();
    throw error;
  }
}
