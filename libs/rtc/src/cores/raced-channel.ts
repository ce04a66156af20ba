import { type CloseReason, type RtcChannel, requireSendable } from "../channel.ts";
import type { Order } from "./notes.ts";
import { Winner, wins } from "./race.ts";
import type { Thread } from "./thread.ts";

/**
 * A channel that a worker and the main thread both wait for, each on its own port and with the same credentials. The
 * winner of the race serves it, and the other never answers.
 */
export class RacedChannel implements RtcChannel {
  state: RtcChannel["state"] = "connecting";
  onOpen: RtcChannel["onOpen"] = () => {};
  onMessage: RtcChannel["onMessage"] = () => {};
  onClose: RtcChannel["onClose"] = () => {};

  /** Resolves once both wait. */
  readonly ready: Promise<void>;
  readonly #thread: Thread;
  readonly #id: number;
  /** Until it loses. */
  #onMain: RtcChannel | undefined;

  constructor(onMain: RtcChannel, thread: Thread, order: Order, onWin: (byWorker: boolean) => void) {
    const received = (bytes: Uint8Array): void => this.#receive(bytes);
    const open = (byWorker: boolean): void => {
      if (byWorker) this.#dropMain();
      else thread.close(this.#id);
      onWin(byWorker);
      this.#open();
    };
    this.#thread = thread;
    this.#onMain = onMain;
    onMain.onOpen = () => open(false);
    onMain.onMessage = received;
    onMain.onClose = (reason, cause) => this.#onMain && this.#end(reason, cause);
    ({ channel: this.#id, ready: this.ready } = thread.answer(order, {
      opened: () => open(true),
      received,
      // If the peer has not come to the worker, it can still come to the main thread.
      closed: (reason) => wins(order.race, Winner.main) || this.#end(reason),
    }));
  }

  send(bytes: Uint8Array): boolean {
    requireSendable(bytes);
    if (this.state !== "open") return false;
    return this.#onMain ? this.#onMain.send(bytes) : this.#thread.send(this.#id, bytes);
  }

  close(): void {
    this.#end("local");
  }

  #open(): void {
    this.state = "open";
    try {
      this.onOpen();
    } catch (cause) {
      this.#end("callback-error", cause);
    }
  }

  #receive(bytes: Uint8Array): void {
    try {
      this.onMessage(bytes);
    } catch (cause) {
      this.#end("callback-error", cause);
    }
  }

  #dropMain(): void {
    const onMain = this.#onMain;
    this.#onMain = undefined;
    onMain?.close();
  }

  #end(reason: CloseReason, cause?: unknown): void {
    if (this.state === "closed") return;
    this.state = "closed";
    this.#dropMain();
    this.#thread.close(this.#id);
    this.onClose(reason, cause);
  }
}
