import type { Association } from "../association.ts";
import type { CloseReason } from "../channel.ts";
import { MAX_CHUNKS_PAST_HOLE, MAX_HELD_FRAGMENTS, MAX_MESSAGE_BYTES } from "../limits.ts";

/**
 * Bounds what a peer can make the receiver hold. werift advertises a window and a message size but enforces neither,
 * and keeps fragments for any of 65,535 streams.
 */
export function boundReassembly(sctp: Association, end: (reason: CloseReason) => void): void {
  const receiveDataChunk = sctp.receiveDataChunk.bind(sctp);
  const receiveForwardTsnChunk = sctp.receiveForwardTsnChunk.bind(sctp);
  const receive = sctp.receive.bind(sctp);

  sctp.receiveDataChunk = (chunk) => {
    if (chunk.streamId !== 0 || sctp.sackMisOrdered.size >= MAX_CHUNKS_PAST_HOLE) return end("malformed");
    const heldFragments = sctp.inboundStreams[0]?.reassembly.length ?? 0;
    if (chunk.userData.length > MAX_MESSAGE_BYTES || heldFragments >= MAX_HELD_FRAGMENTS) return end("oversized");
    receiveDataChunk(chunk);
  };

  sctp.receiveForwardTsnChunk = (chunk) => {
    if (chunk.streams.some(([streamId]) => streamId !== 0)) return end("malformed");
    receiveForwardTsnChunk(chunk);
  };

  sctp.receive = (streamId, protocol, message) => {
    if (message.length > MAX_MESSAGE_BYTES) return end("oversized");
    receive(streamId, protocol, message);
  };
}
