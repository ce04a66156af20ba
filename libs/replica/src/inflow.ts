import { type Case, FRAME_LIMIT_BYTES, PIECE_BYTES, type ReplicaToReplica, WireError } from "@nearfield/protocol";

type Piece = Case<ReplicaToReplica, "piece">;

const AHEAD_LIMIT = 8192;

/** Puts one peer's pieces back in order, by whichever way each came, and joins them into frames. */
export class Inflow {
  /** The piece that it waits for, once the peer has said where to start. */
  next: number | undefined;
  private readonly ahead = new Map<number, Piece>();
  private begun: Uint8Array[] = [];

  /** A later piece has come, so one is probably lost. */
  get hasGap(): boolean {
    return this.next !== undefined && this.ahead.size > 0;
  }

  start(number: number): void {
    this.next = number;
    for (const early of this.ahead.keys()) if (early < number) this.ahead.delete(early);
  }

  add(piece: Piece): void {
    if (piece.number >= (this.next ?? 0)) this.ahead.set(piece.number, piece);
    if (this.ahead.size > AHEAD_LIMIT) throw new WireError("too many pieces out of order");
  }

  *frames(): Generator<{ readonly to: number; readonly frame: Uint8Array }> {
    for (let piece = this.take(); piece; piece = this.take()) {
      const { begun } = this;
      if (begun.push(piece.bytes) > FRAME_LIMIT_BYTES / PIECE_BYTES + 1) throw new WireError("frame too large");
      if (!piece.last) continue;
      this.begun = [];
      yield {
        to: piece.to,
        frame: begun.length === 1 ? piece.bytes : Uint8Array.from(begun.flatMap((part) => [...part])),
      };
    }
  }

  private take(): Piece | undefined {
    if (this.next === undefined) return undefined;
    const piece = this.ahead.get(this.next);
    if (piece) this.ahead.delete(this.next++);
    return piece;
  }
}
