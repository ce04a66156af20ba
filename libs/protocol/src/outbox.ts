import { Writer } from "./bytes.ts";
import type { Address, Changes, Output } from "./core.ts";

export const FRAME_LIMIT_BYTES = 65_536;

/** A core's pending output. Messages for one reliable connection share a frame, which is just their bytes in a row. */
export class Outbox {
  private outputs: Output[] = [];
  private readonly frames = new Map<Address, Writer>();
  private readonly due = new Set<Address>();

  send(to: Address, message: Uint8Array): void {
    this.sendLater(to, message);
    this.due.add(to);
  }

  /** The message waits for the next one that is sent to `to`, or for `hurry`. */
  sendLater(to: Address, message: Uint8Array): void {
    let frame = this.frames.get(to);
    if (!frame) {
      frame = new Writer();
      this.frames.set(to, frame);
    }
    if (frame.length + message.length > FRAME_LIMIT_BYTES) this.flush(to);
    frame.bytes(message);
  }

  hurry(): void {
    for (const [to, frame] of this.frames) if (frame.length > 0) this.due.add(to);
  }

  datagram(to: Address, bytes: Uint8Array): void {
    this.outputs.push({ kind: "send", to, bytes });
  }

  open(to: Address): void {
    this.outputs.push({ kind: "open", to });
  }

  store(changes: Changes): void {
    this.outputs.push({ kind: "store", changes });
  }

  close(to: Address, reason: string): void {
    this.flush(to);
    this.forget(to);
    this.outputs.push({ kind: "close", to, reason });
  }

  forget(to: Address): void {
    this.frames.delete(to);
  }

  take(): Output[] {
    if (this.due.size > 0) {
      for (const to of this.due) this.flush(to);
      this.due.clear();
    }
    const { outputs } = this;
    this.outputs = [];
    return outputs;
  }

  private flush(to: Address): void {
    const frame = this.frames.get(to);
    if (frame && frame.length > 0) this.outputs.push({ kind: "send", to, bytes: frame.take() });
  }
}
