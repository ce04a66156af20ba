import { type Association, ChunkType, DATA_HEADER_BYTES } from "../association.ts";
import { writePacket } from "../plain-packet.ts";

/** RFC 9260 §6.2 allows 500 ms, but a browser's timeout can be as short as 400 ms. */
const MAX_ACK_DELAY_MS = 350;

/** A sender's window can be as small as one packet, and a held acknowledgement must not be what fills it. */
const MAX_UNACKNOWLEDGED_BYTES = 800;

/**
 * Holds an acknowledgement back so that it can ride on the next outgoing message. werift gives each its own datagram,
 * and datagrams are what a channel costs. Only plain ones wait: news of a hole or a duplicate leaves at once.
 */
export class HeldAck {
  readonly #sctp: Association;
  #unacknowledgedBytes = 0;

  constructor(sctp: Association) {
    const receiveDataChunk = sctp.receiveDataChunk.bind(sctp);
    const scheduleSack = sctp.scheduleSack.bind(sctp);
    const sendChunk = sctp.sendChunk.bind(sctp);
    this.#sctp = sctp;

    sctp.receiveDataChunk = (chunk) => {
      this.count(chunk.userData.length);
      receiveDataChunk(chunk);
    };
    sctp.scheduleSack = async () => {
      if (!this.hold()) await scheduleSack();
    };
    // Async as werift's is, since its handshake timer passes no chunk at all if the reply has just come.
    sctp.sendChunk = async (chunk) => {
      if (chunk.type === ChunkType.sack) this.markSent();
      return sendChunk(chunk);
    };
  }

  /** Whether one is owed that names no hole and no duplicate. */
  get waiting(): boolean {
    const sctp = this.#sctp;
    return this.#unacknowledgedBytes > 0 && sctp.sackMisOrdered.size === 0 && sctp.sackDuplicates.length === 0;
  }

  count(messageBytes: number): void {
    this.#unacknowledgedBytes += DATA_HEADER_BYTES + messageBytes;
    this.#sctp.sackNeeded = true;
  }

  /** False if what is owed may not wait. */
  hold(): boolean {
    const sctp = this.#sctp;
    if (!this.waiting || this.#unacknowledgedBytes > MAX_UNACKNOWLEDGED_BYTES || sctp.isStopped) return false;
    // werift clears this timer when the association closes.
    sctp.sackTimeout ??= setTimeout(() => this.sendAlone(), MAX_ACK_DELAY_MS);
    return true;
  }

  /** Whatever is not plain, werift has already acknowledged. */
  sendAlone(): void {
    const { waiting } = this;
    this.markSent();
    if (waiting) this.#sctp.transport.send(writePacket(this.#sctp, true)).catch(() => {});
  }

  markSent(): void {
    const sctp = this.#sctp;
    this.#unacknowledgedBytes = 0;
    sctp.sackNeeded = false;
    clearTimeout(sctp.sackTimeout);
    sctp.sackTimeout = undefined;
  }
}
