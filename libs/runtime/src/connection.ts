export { FRAME_LIMIT_BYTES, PACKET_LIMIT_BYTES as DATAGRAM_LIMIT_BYTES } from "@nearfield/protocol";

/** One message in, one message out, over any transport. Whoever takes it on sets the two handlers at once. */
export interface Connection {
  onMessage?: ((bytes: Uint8Array) => void) | undefined;
  /** The far side or the network ended it. May also follow `close`, and may repeat. */
  onClose?: ((reason: string) => void) | undefined;
  send(bytes: Uint8Array): void;
  /** Ends it after what was already sent. */
  close(reason: string): void;
}

/** Past this much unsent data a datagram is dropped: it would be stale on arrival, and the link repeats it. */
export const DATAGRAM_BACKLOG_BYTES = 64 * 1024;
/** Past this much unsent data a reliable connection is cut, since it may not drop. The proxy then starts afresh. */
export const FRAME_BACKLOG_BYTES = 8 * 1024 * 1024;
