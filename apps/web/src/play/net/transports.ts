/** The two ways to carry datagrams to a proxy. */
import { type ProxyEndpoint, SOCKET_PROTOCOL } from "@nearfield/control/ticket-request";
import { BUSY } from "@nearfield/runtime/busy";
import Peer from "simple-peer/simplepeer.min.js";
import { answerTo, CHANNEL_CONFIG, type NoRoom, PEER_CONFIG } from "./signalling.ts";

export type TransportName = "webrtc" | "websocket";

export interface Transport {
  readonly name: TransportName;
  /** Drops the datagram if it cannot go now: the link above repeats what matters. */
  send(bytes: Uint8Array): void;
  close(): void;
}

/** None of these is called before the function that opens the transport has returned. */
export interface Listener {
  opened(): void;
  received(bytes: Uint8Array): void;
  /** May be called more than once, and after `close`. */
  closed(noRoom?: NoRoom): void;
}

export type Opener = (door: ProxyEndpoint, listener: Listener) => Transport;

const BUFFER_LIMIT_BYTES = 64 * 1024;

const openWebRtc: Opener = (door, listener) => {
  const abandoned = new AbortController();
  const peer = new Peer({ initiator: true, trickle: true, config: PEER_CONFIG, channelConfig: CHANNEL_CONFIG });
  peer.on("signal", (signal) => {
    if (signal.type !== "offer") return;
    answerTo(signal.sdp, door, abandoned.signal)
      .then((answer) => peer.signal(answer))
      .catch(({ cause }: Error) => listener.closed(cause === "full" || cause === "busy" ? cause : undefined));
  });
  peer.on("connect", listener.opened);
  peer.on("data", listener.received);
  peer.on("error", () => listener.closed());
  peer.on("close", () => listener.closed());
  return {
    name: "webrtc",
    send(bytes) {
      try {
        if (peer.bufferSize < BUFFER_LIMIT_BYTES) peer.send(bytes);
      } catch {
        // The channel has closed, and its event is on the way.
      }
    },
    close() {
      abandoned.abort();
      peer.destroy();
    },
  };
};

const openWebSocket: Opener = ({ url, ticket }, listener) => {
  const socket = new WebSocket(`${url.replace(/^http/, "ws")}/ws`, [SOCKET_PROTOCOL, ticket]);
  socket.binaryType = "arraybuffer";
  socket.onopen = listener.opened;
  socket.onmessage = ({ data }) => listener.received(new Uint8Array(data));
  socket.onclose = ({ code }) => listener.closed(code === BUSY.closeCode ? "busy" : undefined);
  return {
    name: "websocket",
    send(bytes) {
      const ready = socket.readyState === WebSocket.OPEN && socket.bufferedAmount < BUFFER_LIMIT_BYTES;
      if (ready) socket.send(bytes as Uint8Array<ArrayBuffer>);
    },
    close: () => socket.close(),
  };
};

export const OPENERS: Readonly<Record<TransportName, Opener>> = { webrtc: openWebRtc, websocket: openWebSocket };

export const TRANSPORT_TITLES: Readonly<Record<TransportName, string>> = { webrtc: "WebRTC", websocket: "WebSocket" };
