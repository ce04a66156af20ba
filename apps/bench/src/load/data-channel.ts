/** A WebRTC client that shares no code with the proxy's: libdatachannel, which is also cheap enough for a load. */

import { postOffer } from "@nearfield/client";
import type { ProxyEndpoint } from "@nearfield/control";
import type { Connection } from "@nearfield/runtime";
import { PeerConnection, setSctpSettings } from "node-datachannel";

const OPEN_WITHIN_MS = 10_000;

// As long as a browser holds back its acknowledgement of a lone packet. The library waits 20 ms.
setSctpSettings({ delayedSackTime: 200 });

/** The `open` of `joinWorld`, for a client at `localAddress`. It calls no STUN server. */
export async function openDataChannel(endpoint: ProxyEndpoint, localAddress = "127.0.0.1"): Promise<Connection> {
  const peer = new PeerConnection("player", { iceServers: [], bindAddress: localAddress });
  const opened = Promise.withResolvers<void>();
  const timer = setTimeout(opened.reject, OPEN_WITHIN_MS, new Error("the data channel did not open"));
  peer.onLocalDescription((offer) => {
    postOffer(endpoint, offer)
      .then((answer) => peer.setRemoteDescription(answer, "answer"))
      .catch(opened.reject);
  });
  const channel = peer.createDataChannel("game", { negotiated: true, id: 0, unordered: true, maxRetransmits: 0 });
  const connection: Connection = {
    send(bytes) {
      try {
        channel.sendMessageBinary(bytes);
      } catch {
        // The channel has closed, and its event is on the way.
      }
    },
    close: () => peer.close(),
  };
  channel.onOpen(opened.resolve);
  channel.onMessage((bytes) => connection.onMessage?.(bytes as Buffer));
  channel.onClosed(() => connection.onClose?.("the data channel closed"));
  try {
    await opened.promise;
    return connection;
  } catch (error) {
    peer.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
