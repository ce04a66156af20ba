/** The two ways to carry datagrams to a proxy. */
import { type Door, SOCKET_PROTOCOL } from "@nearfield/driver/wallet";
import Peer from "simple-peer/simplepeer.min.js";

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
  closed(full: boolean): void;
}

export type Opener = (door: Door, listener: Listener) => Transport;

const BUFFER_LIMIT_BYTES = 64 * 1024;

const openWebRtc: Opener = ({ url, ticket }, listener) => {
  const abandoned = new AbortController();
  const peer = new Peer({
    initiator: true,
    // The proxy has a public address, so no STUN server is needed, and none is told of the player.
    config: { iceServers: [] },
    trickle: true,
    channelConfig: { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 },
  });
  const negotiate = async (sdp: string | undefined): Promise<void> => {
    const response = await fetch(`${url}/rtc`, {
      method: "POST",
      // As plain text, which costs no preflight.
      body: JSON.stringify({ sdp, ticket }),
      signal: abandoned.signal,
    });
    if (response.ok) peer.signal({ type: "answer", sdp: (await response.json()).sdp });
    else listener.closed(response.status === 503);
  };
  peer.on("signal", (signal) => {
    if (signal.type === "offer") negotiate(signal.sdp).catch(() => listener.closed(false));
  });
  peer.on("connect", listener.opened);
  peer.on("data", listener.received);
  peer.on("error", () => listener.closed(false));
  peer.on("close", () => listener.closed(false));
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
  socket.onclose = () => listener.closed(false);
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
