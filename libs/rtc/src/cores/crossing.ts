/**
 * One thread's end of the line to another. Datagrams cross in one batch per turn of the event loop:
 *
 *   u32 channel, u16 length, the bytes; and so on
 *
 * Notes keep their place among the datagrams.
 */
import type { MessagePort, Worker } from "node:worker_threads";
import { MAX_CROSSING_BYTES } from "../limits.ts";

const BATCH_BYTES = 32 * 1024;
const HEADER_BYTES = 6;

/** Shared counts of the bytes that the receiving thread has yet to read. */
export interface Backlogs {
  readonly outward: Int32Array;
  readonly inward: Int32Array;
}

export interface Listener<Note> {
  datagram(channel: number, bytes: Uint8Array): void;
  note(note: Note): void;
}

export function sharedNumber(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

export class Crossing<Outward extends object, Inward extends object> {
  readonly #port: MessagePort | Worker;
  readonly #backlog: Int32Array;
  readonly #batch = new Uint8Array(BATCH_BYTES);
  readonly #view = new DataView(this.#batch.buffer);
  #length = 0;

  constructor(port: MessagePort | Worker, { outward, inward }: Backlogs, listener: Listener<Inward>) {
    this.#port = port;
    this.#backlog = outward;
    port.on("message", (message: Uint8Array | Inward) => {
      if (!(message instanceof Uint8Array)) return listener.note(message);
      Atomics.sub(inward, 0, message.length);
      const view = new DataView(message.buffer, message.byteOffset);
      for (let at = 0; at < message.length; ) {
        const end = at + HEADER_BYTES + view.getUint16(at + 4);
        listener.datagram(view.getUint32(at), message.subarray(at + HEADER_BYTES, end));
        at = end;
      }
    });
  }

  /** False, having dropped it, if the other thread is too far behind. */
  send(channel: number, bytes: Uint8Array): boolean {
    if (this.#length + HEADER_BYTES + bytes.length > BATCH_BYTES) this.#flush();
    if (this.#length === 0) {
      if (Atomics.load(this.#backlog, 0) + BATCH_BYTES > MAX_CROSSING_BYTES) return false;
      setImmediate(this.#flush);
    }
    this.#view.setUint32(this.#length, channel);
    this.#view.setUint16(this.#length + 4, bytes.length);
    this.#batch.set(bytes, this.#length + HEADER_BYTES);
    this.#length += HEADER_BYTES + bytes.length;
    return true;
  }

  tell(note: Outward): void {
    this.#flush();
    this.#port.postMessage(note);
  }

  readonly #flush = (): void => {
    if (this.#length === 0) return;
    Atomics.add(this.#backlog, 0, this.#length);
    this.#port.postMessage(this.#batch.slice(0, this.#length));
    this.#length = 0;
  };
}
