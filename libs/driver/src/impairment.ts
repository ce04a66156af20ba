/** An emulated network on a real connection. */
import type { Connection } from "./connection.ts";

/** Read for every message, so a change applies to connections that are already open. */
export interface Impairment {
  /** Each way. */
  readonly delayMs: number;
  /** Each way, from 0 to 1. Only for connections that carry datagrams. */
  readonly lossShare?: number;
}

/** Runs steps later and in order. Node's timers alone keep order only among equal delays. */
class DelayLine {
  readonly #waiting: { readonly dueMs: number; readonly step: () => void }[] = [];
  #timer: NodeJS.Timeout | undefined;

  push(delayMs: number, step: () => void): void {
    this.#waiting.push({ dueMs: performance.now() + delayMs, step });
    if (!this.#timer) this.#drain();
  }

  #drain(): void {
    while (this.#waiting[0] && this.#waiting[0].dueMs <= performance.now()) this.#waiting.shift()?.step();
    clearTimeout(this.#timer);
    const next = this.#waiting[0];
    this.#timer = next && setTimeout(() => this.#drain(), next.dueMs - performance.now());
  }
}

/** Delays both directions, closing included, and keeps their order. */
export function impair(inner: Connection, impairment: Impairment, random: () => number = Math.random): Connection {
  const outward = new DelayLine();
  const inward = new DelayLine();
  const carry = (line: DelayLine, bytes: Uint8Array, deliver: (bytes: Uint8Array) => void): void => {
    if (impairment.lossShare && random() < impairment.lossShare) return;
    const copy = new Uint8Array(bytes);
    line.push(impairment.delayMs, () => deliver(copy));
  };
  const outer: Connection = {
    send: (bytes) => carry(outward, bytes, (copy) => inner.send(copy)),
    close: (reason) => outward.push(impairment.delayMs, () => inner.close(reason)),
  };
  inner.onMessage = (bytes) => carry(inward, bytes, (copy) => outer.onMessage?.(copy));
  inner.onClose = (reason) => inward.push(impairment.delayMs, () => outer.onClose?.(reason));
  return outer;
}
