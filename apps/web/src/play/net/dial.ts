import type { ProxyEndpoint } from "@nearfield/control/ticket-request";
import type { NoRoom } from "./signalling.ts";
import type { Opener, Transport, TransportName } from "./transports.ts";

/** How long WebRTC has to itself before a WebSocket is tried beside it. */
export const FALLBACK_AFTER_MS = 900;
export const DIAL_TIMEOUT_MS = 6000;

export interface DialListener {
  /** Called again if WebRTC opens after a WebSocket did. Only the newest transport stays open. */
  opened(transport: Transport): void;
  received(bytes: Uint8Array): void;
  /** Called once, unless the caller hung up first. */
  ended(noRoom?: NoRoom): void;
}

/** Connects to one proxy by the best transport that works. Returns the function that hangs up. */
export function dial(
  door: ProxyEndpoint,
  openers: Readonly<Record<TransportName, Opener>>,
  listener: DialListener,
  fallbackAfterMs: number = FALLBACK_AFTER_MS,
): () => void {
  const live = new Set<Transport>();
  let current: Transport | undefined;
  let triedFallback = false;
  let over = false;

  const drop = (doomed: (transport: Transport) => boolean): void => {
    for (const transport of [...live].filter(doomed)) {
      live.delete(transport);
      transport.close();
    }
  };
  const hangUp = (): void => {
    over = true;
    clearTimeout(fallbackTimer);
    clearTimeout(deadline);
    drop(() => true);
  };
  const end = (noRoom?: NoRoom): void => {
    if (over) return;
    hangUp();
    listener.ended(noRoom);
  };
  const fallBack = (): void => {
    if (triedFallback || current || over) return;
    triedFallback = true;
    open("websocket");
    if (live.size === 0) end();
  };
  const open = (name: TransportName): void => {
    try {
      const transport = openers[name](door, {
        opened() {
          if (!live.has(transport)) return;
          current = transport;
          if (name === "webrtc") drop((other) => other !== transport);
          listener.opened(transport);
        },
        received(bytes) {
          if (transport === current && !over) listener.received(bytes);
        },
        closed(noRoom) {
          if (!live.has(transport)) return;
          drop((other) => other === transport);
          if (transport === current || (noRoom && !current)) {
            end(noRoom);
            return;
          }
          fallBack();
          if (live.size === 0) end();
        },
      });
      live.add(transport);
    } catch {
      // This browser has the transport turned off.
      queueMicrotask(fallBack);
    }
  };

  const fallbackTimer = setTimeout(fallBack, fallbackAfterMs);
  const deadline = setTimeout(() => (current ? drop((other) => other !== current) : end()), DIAL_TIMEOUT_MS);
  open("webrtc");
  return hangUp;
}
