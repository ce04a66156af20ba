import { type RTCDataChannel, RTCPeerConnection } from "werift";
import { type Association, associationOf } from "./association.ts";
import type { CloseReason, RtcChannel } from "./channel.ts";
import { MAX_MESSAGE_BYTES, MAX_QUEUED_CHUNKS, MAX_UNACKNOWLEDGED_CHUNKS } from "./limits.ts";
import { boundReassembly } from "./patches/bound-reassembly.ts";
import { bundleAcks } from "./patches/bundle-acks.ts";
import { keepWindowOpen } from "./patches/keep-window-open.ts";
import { retryStartSooner } from "./patches/retry-start-sooner.ts";
import { screenPackets } from "./patches/screen-packets.ts";
import { skipHoles } from "./patches/skip-holes.ts";
import { useSharedPort } from "./patches/use-shared-port.ts";
import { type Description, readSdp, writeSdp } from "./sdp.ts";
import type { Route, SharedPort } from "./shared-port.ts";

export interface ConnectionOptions {
  readonly lite: boolean;
  readonly handshakeTimeoutMs: number;
  readonly idleTimeoutMs: number;
}

/** One patched werift peer connection and its only channel. */
export class Connection implements RtcChannel {
  state: RtcChannel["state"] = "connecting";
  onOpen: RtcChannel["onOpen"] = () => {};
  onMessage: RtcChannel["onMessage"] = () => {};
  onClose: RtcChannel["onClose"] = () => {};

  readonly route: Route;
  /** Settles once werift has let go of everything. */
  readonly released: Promise<void>;
  readonly #release: () => void;
  readonly #port: SharedPort;
  readonly #peer: RTCPeerConnection;
  readonly #channel: RTCDataChannel;
  readonly #sctp: Association;
  /** The handshake's deadline, and then the idle one. */
  #deadline: NodeJS.Timeout;

  constructor(port: SharedPort, options: ConnectionOptions) {
    ({ promise: this.released, resolve: this.#release } = Promise.withResolvers<void>());
    this.#port = port;
    this.#peer = new RTCPeerConnection({
      iceLite: options.lite,
      // Either of these two alone still leaves werift calling a public STUN server.
      iceServers: [],
      iceUseDefaultStunServer: false,
      // With no address family, werift cannot open a socket of its own.
      iceUseIpv4: false,
      iceUseIpv6: false,
      iceIncomingCheckTimeout: options.handshakeTimeoutMs / 1000,
      certificateScope: "process",
    });
    this.#channel = this.#peer.createDataChannel("", { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 });

    const transport = this.#channel.sctp;
    const end = this.#end.bind(this);
    this.#sctp = associationOf(transport);
    skipHoles(this.#sctp);
    keepWindowOpen(this.#sctp);
    retryStartSooner(this.#sctp);
    bundleAcks(this.#sctp);
    boundReassembly(this.#sctp, end);
    screenPackets(this.#sctp, end);

    this.route = port.addRoute();
    const deliver = useSharedPort(transport.dtlsTransport.iceTransport, port, this.route);
    this.route.onDatagram = (datagram, from) => {
      if (this.state === "open") this.#deadline.refresh();
      deliver(datagram, from);
    };

    this.#deadline = setTimeout(end, options.handshakeTimeoutMs, "handshake-timeout");
    this.#channel.stateChanged.subscribe((state) => {
      if (state === "open") this.#open(options.idleTimeoutMs);
      else if (state !== "connecting") end("remote");
    });
    this.#channel.onMessage.subscribe((message) => this.#receive(message));
    // werift would follow a closed association with a new one, which has no patches.
    transport.onStateChange.subscribe((state) => {
      if (state === "closed") end(this.state === "open" ? "remote" : "failed");
    });
    this.#peer.connectionStateChange.subscribe((state) => {
      if (state === "failed") end("failed");
    });
  }

  async describeLocal(): Promise<Description> {
    await this.#peer.setLocalDescription();
    return readSdp(this.#peer.localDescription?.sdp ?? "");
  }

  async describeRemote(type: "offer" | "answer", description: Description): Promise<void> {
    await this.#peer.setRemoteDescription({ type, sdp: writeSdp(description) });
  }

  send(bytes: Uint8Array): boolean {
    if (bytes.length > MAX_MESSAGE_BYTES) {
      throw new RangeError(`A message of ${bytes.length} bytes is longer than ${MAX_MESSAGE_BYTES}`);
    }
    const { outboundQueue, sentQueue } = this.#sctp;
    if (this.state !== "open") return false;
    if (outboundQueue.length >= MAX_QUEUED_CHUNKS || sentQueue.length >= MAX_UNACKNOWLEDGED_CHUNKS) return false;
    this.#channel.send(Buffer.from(bytes));
    return true;
  }

  close(): void {
    this.#end("local");
  }

  #open(idleTimeoutMs: number): void {
    if (this.state !== "connecting") return;
    this.state = "open";
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.#end("idle-timeout"), idleTimeoutMs);
    try {
      this.onOpen();
    } catch (cause) {
      this.#end("callback-error", cause);
    }
  }

  #receive(message: string | Buffer): void {
    if (this.state !== "open") return;
    try {
      if (typeof message === "string") this.#end("malformed");
      // A plain copy: a Buffer may sit inside a shared pool, and its `slice` does not copy.
      else this.onMessage(new Uint8Array(message));
    } catch (cause) {
      this.#end("callback-error", cause);
    }
  }

  #end(reason: CloseReason, cause?: unknown): void {
    if (this.state === "closed") return;
    this.state = "closed";
    clearTimeout(this.#deadline);
    this.#port.removeRoute(this.route);
    this.#peer
      .close()
      .catch(() => {})
      .then(() => {
        this.route.held.clear();
        this.#release();
      });
    this.onClose(reason, cause);
  }
}
