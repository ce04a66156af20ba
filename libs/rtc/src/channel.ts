import { MAX_MESSAGE_BYTES } from "./limits.ts";

export type CloseReason =
  /** `close()` was called on this channel or its endpoint. */
  | "local"
  /** The peer closed the channel. */
  | "remote"
  | "handshake-timeout"
  | "idle-timeout"
  /** ICE or DTLS gave up, or the worker thread that served it died. */
  | "failed"
  /** The peer sent too long a message, or too many unfinished ones. */
  | "oversized"
  /** The peer broke the rules of SCTP, or sent something other than bytes on stream 0. */
  | "malformed"
  /** `onOpen` or `onMessage` threw. */
  | "callback-error";

/** An unordered data channel without retransmission. Assign the callbacks before passing on its SDP. */
export interface RtcChannel {
  readonly state: "connecting" | "open" | "closed";
  onOpen: () => void;
  /** The bytes are the receiver's to keep. */
  onMessage: (bytes: Uint8Array) => void;
  /** Called exactly once, whether or not the channel ever opened. */
  onClose: (reason: CloseReason, cause?: unknown) => void;
  /**
   * Copies and sends one message. Returns false, having dropped it, if the channel is not open or its send buffer is
   * full. Throws a RangeError above `MAX_MESSAGE_BYTES`.
   */
  send(bytes: Uint8Array): boolean;
  close(): void;
}

export function requireSendable(bytes: Uint8Array): void {
  if (bytes.length > MAX_MESSAGE_BYTES) {
    throw new RangeError(`A message of ${bytes.length} bytes is longer than ${MAX_MESSAGE_BYTES}`);
  }
}
