import { type Association, ChunkType, DATA_HEADER_BYTES, type DataChunk, PACKET_HEADER_BYTES } from "../association.ts";
import {
  dataChunkBytes,
  endsWithNextMessages,
  isIntact,
  messageBytesAt,
  SACK_BYTES,
  startsWithPlainSack,
  WHOLE_UNORDERED,
  writePacket,
} from "../plain-packet.ts";
import type { HeldAck } from "./bundle-acks.ts";

/** werift's least. Nothing is sent twice, so it only says when to give up on a silent peer's chunks. */
const TIMEOUT_SECONDS = 1;
const NO_BYTES = Buffer.alloc(0);

/** werift's account of a chunk in flight. It has no bytes, since it is never sent again. */
class SentChunk implements DataChunk {
  readonly type = ChunkType.data;
  readonly flags = WHOLE_UNORDERED;
  readonly streamId = 0;
  readonly bytes = NO_BYTES;
  readonly userData = NO_BYTES;
  readonly maxRetransmits = 0;
  readonly sentCount = 1;
  readonly misses = 0;
  readonly inFlight = true;
  readonly acked = false;
  readonly abandoned = false;
  readonly reneged = false;
  readonly retransmit = false;
  readonly fastRetransmitted = false;
  readonly tsn: number;
  readonly bookSize: number;

  constructor(tsn: number, bookSize: number) {
    this.tsn = tsn;
    this.bookSize = bookSize;
  }
}

/**
 * Sends and receives plain packets in one synchronous step, keeping werift's own books. Each method returns false,
 * having changed nothing, for what it leaves to werift: loss, reordering, duplicates, fragments, a full window and
 * every other chunk.
 */
export class DirectData {
  readonly #sctp: Association;
  readonly #ack: HeldAck;
  readonly #deliver: (message: Uint8Array) => void;

  /** For an established association. */
  constructor(sctp: Association, ack: HeldAck, deliver: (message: Uint8Array) => void) {
    this.#sctp = sctp;
    this.#ack = ack;
    this.#deliver = deliver;
    sctp.rto = TIMEOUT_SECONDS;
    sctp.updateRto = () => {};
  }

  /** Whether no loss is being dealt with, and nothing waits for the window. */
  get calm(): boolean {
    const sctp = this.#sctp;
    return (
      sctp.forwardTsnChunk === undefined &&
      sctp.fastRecoveryExit === undefined &&
      sctp.renegingCandidateCount === 0 &&
      sctp.retransmitCount === 0 &&
      sctp.outboundQueue.length === 0
    );
  }

  send(message: Uint8Array): boolean {
    const sctp = this.#sctp;
    const chunkBytes = dataChunkBytes(message.length);
    const spareBytes = sctp.mtu - PACKET_HEADER_BYTES - chunkBytes;
    if (message.length === 0 || spareBytes < 0 || !sctp.remotePartialReliability) return false;
    if (sctp.outboundQueue.length > 0) return false;
    if (sctp.flightSize + chunkBytes > Math.min(sctp.cwnd, sctp.peerAdvertisedRwnd)) return false;

    const withSack = spareBytes >= SACK_BYTES && this.#ack.waiting;
    if (withSack) this.#ack.markSent();
    const packet = writePacket(sctp, withSack, message);
    sctp.sentQueue.push(new SentChunk(sctp.localTsn, chunkBytes));
    sctp.localTsn = (sctp.localTsn + 1) >>> 0;
    sctp.flightSize += chunkBytes;
    if (!sctp.timer3Handle) sctp.timer3Start();
    void sctp.transport.send(packet);
    return true;
  }

  receive(packet: Buffer): boolean {
    const sctp = this.#sctp;
    const hasSack = startsWithPlainSack(packet);
    const start = PACKET_HEADER_BYTES + (hasSack ? SACK_BYTES : 0);
    const hasData = start < packet.length;
    if (!endsWithNextMessages(packet, start, sctp.lastReceivedTsn) || !isIntact(sctp, packet)) return false;
    if (hasData && (sctp.sackMisOrdered.size > 0 || sctp.sackDuplicates.length > 0)) return false;
    if (hasSack && !this.#takeSack(packet)) return false;

    for (let at = start; at < packet.length; ) {
      const message = new Uint8Array(messageBytesAt(packet, at));
      for (let index = 0; index < message.length; index++) {
        message[index] = packet[at + DATA_HEADER_BYTES + index] as number;
      }
      at += dataChunkBytes(message.length);
      sctp.lastReceivedTsn = (sctp.lastReceivedTsn + 1) >>> 0;
      this.#ack.count(message.length);
      this.#deliver(message);
    }
    if (hasData && !this.#ack.hold()) this.#ack.sendAlone();
    return true;
  }

  #takeSack(packet: Buffer): boolean {
    const sctp = this.#sctp;
    const { sentQueue } = sctp;
    const tsn = packet.readUInt32BE(PACKET_HEADER_BYTES + 4);
    // While all is calm, the queue holds exactly the TSNs after the last one acknowledged.
    const chunks = (tsn - sctp.lastSackedTsn) >>> 0;
    if (!this.calm || chunks > sentQueue.length) return false;
    for (let left = chunks; left > 0; left--) sctp.flightSizeDecrease(sentQueue.shift() as DataChunk);
    sctp.lastSackedTsn = tsn;
    sctp.advancedPeerAckTsn = tsn;
    sctp.peerAdvertisedRwnd = packet.readUInt32BE(PACKET_HEADER_BYTES + 8);
    if (sentQueue.length === 0) sctp.timer3Cancel();
    else if (chunks > 0) sctp.timer3Handle?.refresh();
    return true;
  }
}
