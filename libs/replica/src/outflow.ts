import { type Case, encode, PIECE_BYTES, type ReplicaToReplica, replicaToReplica } from "@nearfield/protocol";

/** How far back a peer can ask. One that needs more has to connect afresh. */
const KEPT_PIECES = 8192;

/** All that a replica's server says, to one peer or to all, as one numbered row of pieces that each fit a datagram. */
export class Outflow {
  /** The number that the next piece gets. */
  next = 0;
  private readonly kept: Uint8Array[] = [];

  /** Returns the number of the frame's first piece. */
  add(to: number, frame: Uint8Array): number {
    const first = this.next;
    for (let offset = 0; offset < frame.length; offset += PIECE_BYTES) {
      const bytes = frame.subarray(offset, offset + PIECE_BYTES);
      const last = offset + PIECE_BYTES >= frame.length;
      const piece: Case<ReplicaToReplica, "piece"> = { type: "piece", number: this.next, to, last, bytes };
      this.kept[this.next++ % KEPT_PIECES] = encode(replicaToReplica, piece);
    }
    return first;
  }

  /** Nothing for one that is too old. */
  piece(number: number): Uint8Array | undefined {
    return this.next - number <= KEPT_PIECES ? this.kept[number % KEPT_PIECES] : undefined;
  }
}
