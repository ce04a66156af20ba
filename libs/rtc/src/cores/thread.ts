import { Worker } from "node:worker_threads";
import type { CloseReason } from "../channel.ts";
import { BusyMeter } from "./busy-meter.ts";
import { Crossing, sharedNumber } from "./crossing.ts";
import type { FromWorker, Order, ToWorker, WorkerSetup } from "./notes.ts";

/** A worker that takes longer over an answer, or over its goodbyes, is not waited for. */
const PATIENCE_MS = 1000;

/** What becomes of a channel on a worker. Nothing follows `closed`. */
export interface ChannelEvents {
  opened(): void;
  received(bytes: Uint8Array): void;
  closed(reason: CloseReason): void;
}

/** The main thread's handle on one worker. */
export class Thread {
  /** Undefined until it listens. */
  port: number | undefined;
  /** Settles once it listens or has ended. */
  readonly started: Promise<unknown>;
  /** Resolves once it has ended and its channels are closed, with the cause unless it was told to stop. */
  readonly ended: Promise<Error | undefined>;
  readonly busy: BusyMeter;
  readonly #worker: Worker;
  readonly #crossing: Crossing<ToWorker, FromWorker>;
  readonly #channelEvents = new Map<number, ChannelEvents>();
  readonly #awaited = new Map<number, () => void>();
  readonly #listening = Promise.withResolvers<void>();
  #lastChannel = 0;
  #stopping = false;

  constructor(setup: Omit<WorkerSetup, "backlogs">) {
    const [outward, inward] = [sharedNumber(), sharedNumber()];
    const workerData: WorkerSetup = { ...setup, backlogs: { outward: inward, inward: outward } };
    this.#worker = new Worker(new URL("worker.ts", import.meta.url), { workerData });
    this.busy = new BusyMeter(this.#worker.performance);
    this.#crossing = new Crossing(
      this.#worker,
      { outward, inward },
      {
        datagram: (channel, bytes) => this.#channelEvents.get(channel)?.received(bytes),
        note: (note) => this.#hear(note),
      },
    );
    let cause = new Error("its thread ended");
    this.#worker.on("error", (error: Error) => {
      cause = error;
    });
    this.ended = new Promise((resolve) => {
      this.#worker.once("exit", () => {
        this.port = undefined;
        for (const channel of this.#channelEvents.keys()) this.#evict(channel, this.#stopping ? "local" : "failed");
        resolve(this.#stopping ? undefined : cause);
      });
    });
    this.started = Promise.race([this.#listening.promise, this.ended]);
  }

  get channels(): number {
    return this.#channelEvents.size;
  }

  /** `ready` resolves once the worker waits for the peer, or is no longer worth waiting for. */
  answer(order: Order, events: ChannelEvents): { readonly channel: number; readonly ready: Promise<void> } {
    this.#lastChannel = (this.#lastChannel + 1) >>> 0;
    const channel = this.#lastChannel;
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, PATIENCE_MS);
    this.#channelEvents.set(channel, events);
    this.#awaited.set(channel, resolve);
    this.#crossing.tell({ kind: "answer", channel, order });
    const ready = promise.then(() => {
      clearTimeout(timer);
      this.#awaited.delete(channel);
    });
    return { channel, ready };
  }

  send(channel: number, bytes: Uint8Array): boolean {
    return this.#crossing.send(channel, bytes);
  }

  close(channel: number): void {
    if (this.#channelEvents.delete(channel)) this.#crossing.tell({ kind: "close", channel });
  }

  async stop(): Promise<void> {
    const timer = setTimeout(() => void this.#worker.terminate(), this.port === undefined ? 0 : PATIENCE_MS);
    this.#stopping = true;
    this.port = undefined;
    this.#crossing.tell({ kind: "stop" });
    await this.ended;
    clearTimeout(timer);
  }

  #hear(note: FromWorker): void {
    if (note.kind === "listening") {
      if (!this.#stopping) this.port = note.port;
      this.#listening.resolve();
    } else if (note.kind === "closed") this.#evict(note.channel, note.reason);
    else if (note.kind === "answered") this.#awaited.get(note.channel)?.();
    else this.#channelEvents.get(note.channel)?.opened();
  }

  #evict(channel: number, reason: CloseReason): void {
    const events = this.#channelEvents.get(channel);
    this.#channelEvents.delete(channel);
    this.#awaited.get(channel)?.();
    events?.closed(reason);
  }
}
