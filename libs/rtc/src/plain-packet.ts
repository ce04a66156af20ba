/**
 * The SCTP packet that nearly all traffic is (RFC 9260 §3): the common header, then a SACK with no gap or duplicate,
 * whole unordered binary messages on stream 0, or both.
 *
 *   header  u16 source port, u16 destination port, u32 verification tag, u32 CRC32c
 *   SACK    u8 3, u8 0, u16 16, u32 cumulative TSN, u32 window, u16 0, u16 0
 *   DATA    u8 0, u8 flags, u16 length, u32 TSN, u16 stream, u16 0, u32 protocol, the message, zeros to a multiple of 4
 */
import { crc32c } from "werift";
import { type Association, ChunkType, DATA_HEADER_BYTES, PACKET_HEADER_BYTES, Protocol } from "./association.ts";
import { MAX_MESSAGE_BYTES } from "./limits.ts";
import { Scratch } from "./scratch.ts";

export const SACK_BYTES = 16;
/** The flags of a DATA chunk that is unordered, and both the first and the last of its message. */
export const WHOLE_UNORDERED = 7;

/** RFC 7053. Browsers go on setting it long after a loss, and it says nothing about the message. */
const SACK_AT_ONCE = 8;
const CHECKSUM_AT = 8;
const outgoing = new Scratch();

export function dataChunkBytes(messageBytes: number): number {
  return (DATA_HEADER_BYTES + messageBytes + 3) & ~3;
}

/** With the association's next TSN, if there is a message. The result lasts until the next call. */
export function writePacket(sctp: Association, withSack: boolean, message?: Uint8Array): Buffer {
  const at = PACKET_HEADER_BYTES + (withSack ? SACK_BYTES : 0);
  const packet = outgoing.take(at + (message ? dataChunkBytes(message.length) : 0));
  packet.writeUInt16BE(sctp.localPort, 0);
  packet.writeUInt16BE(sctp.remotePort, 2);
  packet.writeUInt32BE(sctp.remoteVerificationTag, 4);
  packet.writeUInt32BE(0, CHECKSUM_AT);
  if (withSack) {
    packet.writeUInt32BE((ChunkType.sack << 24) | SACK_BYTES, PACKET_HEADER_BYTES);
    packet.writeUInt32BE(sctp.lastReceivedTsn, PACKET_HEADER_BYTES + 4);
    packet.writeUInt32BE(Math.max(0, sctp.advertisedRwnd), PACKET_HEADER_BYTES + 8);
    packet.writeUInt32BE(0, PACKET_HEADER_BYTES + 12);
  }
  if (message) {
    packet.writeUInt32BE(0, packet.length - 4);
    packet.writeUInt32BE((WHOLE_UNORDERED << 16) | (DATA_HEADER_BYTES + message.length), at);
    packet.writeUInt32BE(sctp.localTsn, at + 4);
    packet.writeUInt32BE(0, at + 8);
    packet.writeUInt32BE(Protocol.binary, at + 12);
    packet.set(message, at + DATA_HEADER_BYTES);
  }
  packet.writeUInt32LE(crc32c(packet), CHECKSUM_AT);
  return packet;
}

export function startsWithPlainSack(packet: Buffer): boolean {
  return (
    packet.length >= PACKET_HEADER_BYTES + SACK_BYTES &&
    packet.readUInt32BE(PACKET_HEADER_BYTES) === ((ChunkType.sack << 24) | SACK_BYTES) &&
    packet.readUInt32BE(PACKET_HEADER_BYTES + 12) === 0
  );
}

export function messageBytesAt(packet: Buffer, at: number): number {
  return packet.readUInt16BE(at + 2) - DATA_HEADER_BYTES;
}

/** Whether all from `start` on is whole messages of an allowed size, whose TSNs follow `lastTsn` without a hole. */
export function endsWithNextMessages(packet: Buffer, start: number, lastTsn: number): boolean {
  let at = start;
  for (let tsn = lastTsn + 1; at + DATA_HEADER_BYTES <= packet.length; tsn++) {
    const messageBytes = messageBytesAt(packet, at);
    const plain =
      (packet.readUInt16BE(at) & ~SACK_AT_ONCE) === WHOLE_UNORDERED &&
      packet.readUInt32BE(at + 4) === tsn >>> 0 &&
      packet.readUInt16BE(at + 8) === 0 &&
      packet.readUInt32BE(at + 12) === Protocol.binary;
    if (!plain || messageBytes < 1 || messageBytes > MAX_MESSAGE_BYTES) return false;
    at += dataChunkBytes(messageBytes);
  }
  return at === packet.length;
}

/** Whether a packet, of at least a header's length, has this association's tag and the right checksum. */
export function isIntact(sctp: Association, packet: Buffer): boolean {
  const stated = packet.readUInt32LE(CHECKSUM_AT);
  packet.writeUInt32LE(0, CHECKSUM_AT);
  const actual = crc32c(packet);
  packet.writeUInt32LE(stated, CHECKSUM_AT);
  return stated === actual && packet.readUInt32BE(4) === sctp.localVerificationTag;
}
