import { crc32c } from "werift";
import { type Association, type Chunk, ChunkType, PACKET_HEADER_BYTES } from "../association.ts";

/** Well inside the shortest retransmission timeouts: 400 ms in Chromium and 1 s in werift. */
const MAX_ACK_DELAY_MS = 100;

/** A sender's window can be as small as one packet, and a held acknowledgement must not be what fills it. */
const MAX_UNACKNOWLEDGED_BYTES = 800;

const DATA_HEADER_BYTES = 16;
const SACK_BYTES = 16;

/**
 * Holds an acknowledgement back so that it can ride on the next outgoing message. werift gives each its own datagram,
 * and datagrams are what a channel costs. Only plain ones wait: news of a hole or a duplicate leaves at once.
 */
export function bundleAcks(sctp: Association): void {
  const receiveDataChunk = sctp.receiveDataChunk.bind(sctp);
  const scheduleSack = sctp.scheduleSack.bind(sctp);
  const sendChunk = sctp.sendChunk.bind(sctp);
  let unacknowledgedBytes = 0;

  const isPlain = () => sctp.sackMisOrdered.size === 0 && sctp.sackDuplicates.length === 0;
  const markAcknowledged = () => {
    unacknowledgedBytes = 0;
    sctp.sackNeeded = false;
    // werift clears this timer when the association closes.
    clearTimeout(sctp.sackTimeout);
    sctp.sackTimeout = undefined;
  };

  sctp.receiveDataChunk = (chunk) => {
    unacknowledgedBytes += DATA_HEADER_BYTES + chunk.userData.length;
    receiveDataChunk(chunk);
  };

  sctp.scheduleSack = async () => {
    const mayWait = unacknowledgedBytes > 0 && unacknowledgedBytes <= MAX_UNACKNOWLEDGED_BYTES && isPlain();
    if (!mayWait || sctp.isStopped) return scheduleSack();
    sctp.sackTimeout ??= setTimeout(() => sctp.sendSack().catch(() => {}), MAX_ACK_DELAY_MS);
  };

  sctp.sendChunk = (chunk) => {
    if (chunk.type === ChunkType.sack) markAcknowledged();
    if (chunk.type !== ChunkType.data || unacknowledgedBytes === 0 || !isPlain() || sctp.isStopped) {
      return sendChunk(chunk);
    }
    const packet = packetWithSack(sctp, chunk);
    if (packet.length > sctp.mtu) return sendChunk(chunk);
    markAcknowledged();
    return sctp.transport.send(packet);
  };
}

/** The common header, a SACK without gaps, then the chunk (RFC 9260 §3.1 and §3.3.4). */
function packetWithSack(sctp: Association, chunk: Chunk): Buffer {
  const packet = Buffer.concat([new Uint8Array(PACKET_HEADER_BYTES + SACK_BYTES), chunk.bytes]);
  packet.writeUInt16BE(sctp.localPort, 0);
  packet.writeUInt16BE(sctp.remotePort, 2);
  packet.writeUInt32BE(sctp.remoteVerificationTag, 4);
  packet.writeUInt8(ChunkType.sack, 12);
  packet.writeUInt16BE(SACK_BYTES, 14);
  packet.writeUInt32BE(sctp.lastReceivedTsn, 16);
  packet.writeUInt32BE(Math.max(0, sctp.advertisedRwnd), 20);
  packet.writeUInt32LE(crc32c(packet), 8);
  return packet;
}
