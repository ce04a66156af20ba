/** Messages that can wait, such as chat. They go in small pieces, in the room that play leaves in a packet. */
import { WireError } from "./bytes.ts";
import { blob, bool, type Codec, decodeAll, encode, struct, type ValueOf } from "./codec.ts";
import { EventLane } from "./event-lane.ts";

const PIECE_BYTES = 96;
const MESSAGE_LIMIT_BYTES = 4096;
/** A link that cannot carry them loses the oldest that have not begun to go, and not its connection. */
const WAITING_LIMIT_BYTES = 131_072;
/** Pieces on their way. A peer that acknowledges none is sent no more. */
const WINDOW_PIECES = 128;

export const bulkPiece = struct({ last: bool, bytes: blob(PIECE_BYTES) });
type Piece = ValueOf<typeof bulkPiece>;

export class BulkSender extends EventLane {
  private waitingBytes = 0;
  private readonly waiting: Uint8Array[] = [];
  private readonly first = new Map<string, Uint8Array>();

  get hasUnsent(): boolean {
    return this.unsent > 0 || this.mayBegin;
  }

  send(message: Uint8Array, key: string | undefined): void {
    if (key !== undefined) this.first.set(key, message);
    else {
      this.waiting.push(message);
      this.waitingBytes += message.length;
      while (this.waitingBytes > WAITING_LIMIT_BYTES) this.takeOldest();
    }
  }

  /** A message is cut up only when its turn has come, so that one with a key can still pass it. */
  refill(roomBytes: number): void {
    while (this.mayBegin && this.sizeOf(this.unsent) < roomBytes) {
      const [key, keyed] = this.first.entries().next().value ?? [];
      if (key !== undefined) this.first.delete(key);
      const message = keyed ?? this.takeOldest();
      for (let from = 0; from < message.length; from += PIECE_BYTES) {
        const to = from + PIECE_BYTES;
        this.add(encode(bulkPiece, { last: to >= message.length, bytes: message.subarray(from, to) }));
      }
    }
  }

  private get mayBegin(): boolean {
    return this.waiting.length + this.first.size > 0 && this.length < WINDOW_PIECES;
  }

  private takeOldest(): Uint8Array {
    const message = this.waiting.shift() as Uint8Array;
    this.waitingBytes -= message.length;
    return message;
  }
}

export class BulkReceiver {
  received = 0;
  private begun: readonly number[] = [];

  /** Returns the messages that `pieces` complete. Throws a `WireError` before it changes anything. */
  join<Message>(codec: Codec<Message>, pieces: readonly Piece[]): Message[] {
    const messages: Message[] = [];
    let { begun } = this;
    for (const { last, bytes } of pieces) {
      begun = [...begun, ...bytes];
      if (begun.length > MESSAGE_LIMIT_BYTES) throw new WireError("message too large");
      if (!last) continue;
      messages.push(...decodeAll(codec, Uint8Array.from(begun)));
      begun = [];
    }
    this.begun = begun;
    this.received += pieces.length;
    return messages;
  }
}
