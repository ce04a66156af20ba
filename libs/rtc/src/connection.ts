import { type RTCDtlsTransport, RTCPeerConnection } from "werift";
import { type Association, associationOf, Protocol } from "./association.ts";
import { type CloseReason, type RtcChannel, requireSendable } from "./channel.ts";
import { MAX_QUEUED_CHUNKS, MAX_UNACKNOWLEDGED_CHUNKS } from "./limits.ts";
import { boundReassembly } from "./patches/bound-reassembly.ts";
import { HeldAck } from "./patches/bundle-acks.ts";
import { keepWindowOpen } from "./patches/keep-window-open.ts";
import { retryStartSooner } from "./patches/retry-start-sooner.ts";
import { screenPackets } from "./patches/screen-packets.ts";
import { skipHoles } from "./patches/skip-holes.ts";
import { startEarly } from "./patches/start-early.ts";
import { useSharedPort } from "./patches/use-shared-port.ts";
import { CIPHER_SUITES } from "./record-cipher.ts";
import { type Description, readSdp, writeSdp } from "./sdp.ts";
import type { Credentials, Route, SharedPort } from "./shared-port.ts";
import { Shortcut } from "./shortcut.ts";

/** For one of two connections that wait for the same peer on different ports. */
export interface Twin {
  readonly credentials?: Credentials;
  /** Decides whether and when each datagram is passed on. */
  readonly gate?: (pass: () => void) => void;
}

export interface ConnectionOptions extends Twin {
  readonly lite: boolean;
  readonly handshakeTimeoutMs: number;
  readonly idleTimeoutMs: number;
}

const UNRELIABLE = { ordered: false, maxRetransmits: 0 };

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
  readonly #sctp: Association;
  /** The handshake's deadline, and then the idle one. */
  #deadline: NodeJS.Timeout;
  #heardAtMs = 0;
  #shortcut: Shortcut | undefined;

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
      dtls: { cipherSuites: CIPHER_SUITES },
    });
    const channel = this.#peer.createDataChannel("", { negotiated: true, id: 0, ...UNRELIABLE });

    const transport = channel.sctp;
    const end = this.#end.bind(this);
    this.#sctp = associationOf(transport);
    skipHoles(this.#sctp);
    keepWindowOpen(this.#sctp);
    retryStartSooner(this.#sctp);
    const ack = new HeldAck(this.#sctp);
    boundReassembly(this.#sctp, end);
    screenPackets(this.#sctp, end);

    startEarly(transport.dtlsTransport.iceTransport);

    this.route = port.addRoute(options.credentials);
    const deliver = useSharedPort(transport.dtlsTransport.iceTransport, port, this.route);
    const { gate } = options;
    const hear: Route["onDatagram"] = (datagram, from) => {
      if (this.state === "closed") return;
      // Anyone can forge an address. An offerer may hear only answers to its checks, and werift ends it if they are false.
      if (!options.lite) this.#heardAtMs = performance.now();
      this.#shortcut?.forgetAddress();
      deliver(datagram, from);
    };
    this.route.onDatagram = gate ? (datagram, from) => gate(() => hear(datagram, from)) : hear;

    this.#deadline = setTimeout(end, options.handshakeTimeoutMs, "handshake-timeout");
    channel.stateChanged.subscribe((state) => {
      if (state === "open") this.#open(transport.dtlsTransport, ack, options.idleTimeoutMs);
      else if (state !== "connecting") end("remote");
    });
    channel.onMessage.subscribe((message) => {
      if (typeof message === "string") end("malformed");
      // A plain copy: a Buffer may sit inside a shared pool, and its `slice` does not copy.
      else this.#receive(new Uint8Array(message));
    });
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
    requireSendable(bytes);
    const { outboundQueue, sentQueue } = this.#sctp;
    if (this.state !== "open") return false;
    if (outboundQueue.length >= MAX_QUEUED_CHUNKS || sentQueue.length >= MAX_UNACKNOWLEDGED_CHUNKS) return false;
    if (this.#shortcut?.data.send(bytes)) return true;
    // Straight to SCTP: the channel's own queue would let a later message overtake this one.
    const [protocol, message] =
      bytes.length > 0 ? [Protocol.binary, Buffer.from(bytes)] : [Protocol.emptyBinary, Buffer.alloc(1)];
    this.#sctp.send(0, protocol, message, UNRELIABLE).catch((cause) => this.#end("failed", cause));
    return true;
  }

  close(): void {
    this.#end("local");
  }

  #open(dtls: RTCDtlsTransport, ack: HeldAck, idleTimeoutMs: number): void {
    if (this.state !== "connecting") return;
    this.state = "open";
    clearTimeout(this.#deadline);
    const deliver = (message: Uint8Array): void => this.#receive(message);
    const heard = (): void => {
      this.#heardAtMs = performance.now();
    };
    const shortcut = new Shortcut({ dtls, sctp: this.#sctp, ack, port: this.#port, route: this.route, deliver, heard });
    this.#shortcut = shortcut;
    this.route.intercept = (datagram, from) => shortcut.receive(datagram, from);
    this.#watchSilence(idleTimeoutMs, idleTimeoutMs);
    try {
      this.onOpen();
    } catch (cause) {
      this.#end("callback-error", cause);
    }
  }

  #watchSilence(limitMs: number, waitMs: number): void {
    this.#deadline = setTimeout(() => {
      const leftMs = this.#heardAtMs + limitMs - performance.now();
      if (leftMs > 0) this.#watchSilence(limitMs, leftMs);
      else this.#end("idle-timeout");
    }, waitMs);
  }

  #receive(message: Uint8Array): void {
    if (this.state !== "open") return;
    try {
      this.onMessage(message);
    } catch (cause) {
      this.#end("callback-error", cause);
    }
  }

  #end(reason: CloseReason, cause?: unknown): void {
    if (this.state === "closed") return;
    this.state = "closed";
    clearTimeout(this.#deadline);
    this.#shortcut?.close();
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
