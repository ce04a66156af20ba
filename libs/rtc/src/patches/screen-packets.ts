import { type Association, ChunkType, PACKET_HEADER_BYTES } from "../association.ts";
import type { CloseReason } from "../channel.ts";
import { MAX_CHUNKS_PAST_HOLE } from "../limits.ts";

/** Where the parameters start, in the body of each chunk that has some. */
const PARAMETER_OFFSETS = new Map<number, number>([
  [ChunkType.init, 16],
  [ChunkType.initAck, 16],
  [ChunkType.heartbeat, 0],
  [ChunkType.heartbeatAck, 0],
  [ChunkType.abort, 0],
  [ChunkType.error, 0],
]);

/** Chunks and parameters alike start with two bytes of type and two of length, and are padded to four. */
const ITEM_HEADER_BYTES = 4;
const SACK_GAPS_OFFSET = 12;

/**
 * Checks each SCTP packet before werift parses it, and catches what werift throws. A chunk or parameter of length zero
 * would loop until memory ran out, a SACK can list millions of chunks to visit, and a bad checksum would be an
 * unhandled rejection. DTLS has authenticated the packet, so it is the peer's own doing and costs it the channel.
 */
export function screenPackets(sctp: Association, end: (reason: CloseReason, cause?: unknown) => void): void {
  const handleData = sctp.handleData.bind(sctp);

  sctp.handleData = async (packet) => {
    try {
      if (screen(packet) === "goodbye") end("remote");
      else await handleData(packet);
    } catch (cause) {
      end("malformed", cause);
    }
  };
}

function screen(packet: Buffer): "goodbye" | "pass" {
  let gapChunks = 0;
  for (const chunk of split(packet.subarray(PACKET_HEADER_BYTES))) {
    const type = chunk.readUInt8(0);
    // There is one stream, so resetting it ends the connection as surely as a shutdown does.
    if (type === ChunkType.reconfig || type === ChunkType.shutdown) return "goodbye";
    if (type === ChunkType.sack) gapChunks += countGapChunks(chunk.subarray(ITEM_HEADER_BYTES));
    const offset = PARAMETER_OFFSETS.get(type);
    if (offset !== undefined) split(chunk.subarray(ITEM_HEADER_BYTES + offset));
  }
  if (gapChunks > MAX_CHUNKS_PAST_HOLE) throw new RangeError("A SACK covers more chunks than can be outstanding");
  return "pass";
}

function split(bytes: Buffer): Buffer[] {
  const items: Buffer[] = [];
  for (let at = 0; at + ITEM_HEADER_BYTES <= bytes.length; ) {
    const length = bytes.readUInt16BE(at + 2);
    if (length < ITEM_HEADER_BYTES || at + length > bytes.length) throw new RangeError("An SCTP length is impossible");
    items.push(bytes.subarray(at, at + length));
    at += (length + 3) & ~3;
  }
  return items;
}

function countGapChunks(sack: Buffer): number {
  const end = SACK_GAPS_OFFSET + 4 * sack.readUInt16BE(8);
  let count = 0;
  for (let at = SACK_GAPS_OFFSET; at < end; at += 4) {
    count += Math.max(0, sack.readUInt16BE(at + 2) - sack.readUInt16BE(at) + 1);
  }
  return count;
}
