/** An emulated network on a real connection. The simulator's `Wire` decides the fate of each message. */
import { type Conditions, repeatAfterMs, Wire, wireBytesOf } from "@nearfield/netsim";
import { type Connection, FRAME_BACKLOG_BYTES } from "./connection.ts";

/** The two directions of a connection, as one end sees them. */
export interface Route {
  readonly outward: Conditions;
  readonly inward: Conditions;
}

export interface Impairment {
  /** Asked for every message, so a change applies to connections that are already open. */
  route(): Route;
  /** A lost message is sent again and stalls those behind it, as on TCP. */
  readonly reliable: boolean;
  readonly random: () => number;
}

export const PERFECT: Conditions = { delayMs: 0 };

export function roundTripMsOf({ outward, inward }: Route): number {
  return outward.delayMs + inward.delayMs;
}

interface Passage {
  dueMs: number;
  /** How often it has been lost. Above zero, `dueMs` is when it is sent again. */
  losses: number;
  readonly wireBytes: number;
  readonly arrive: () => void;
}

/** One direction. It keeps its own queue, since Node's timers keep order only among equal delays. */
class Lane {
  readonly #impairment: Impairment;
  readonly #direction: keyof Route;
  readonly #deliver: (bytes: Uint8Array) => void;
  readonly #wire: Wire;
  readonly #passages: Passage[] = [];
  #heldBytes = 0;
  #lastSentMs = Number.NEGATIVE_INFINITY;
  #timer: NodeJS.Timeout | undefined;

  constructor(impairment: Impairment, direction: keyof Route, deliver: (bytes: Uint8Array) => void) {
    this.#impairment = impairment;
    this.#direction = direction;
    this.#deliver = deliver;
    this.#wire = new Wire(impairment.random);
  }

  get full(): boolean {
    return this.#heldBytes > FRAME_BACKLOG_BYTES;
  }

  get #conditions(): Conditions {
    return this.#impairment.route()[this.#direction];
  }

  carry(bytes: Uint8Array): void {
    const { reliable } = this.#impairment;
    const conditions = this.#conditions;
    const nowMs = performance.now();
    const wireBytes = wireBytesOf(bytes.length, reliable);
    const gapMs = nowMs - this.#lastSentMs;
    this.#lastSentMs = nowMs;
    for (let copies = !reliable && this.#wire.duplicates(conditions) ? 2 : 1; copies > 0; copies--) {
      const atMs = this.#wire.carry(conditions, wireBytes, nowMs);
      if (atMs === nowMs && this.#passages.length === 0) this.#deliver(bytes);
      else if (atMs !== undefined || reliable) {
        const copy = new Uint8Array(bytes);
        const dueMs = atMs ?? nowMs + this.#repeatAfterMs(0, gapMs);
        this.#hold(
          { dueMs, losses: atMs === undefined ? 1 : 0, wireBytes, arrive: () => this.#deliver(copy) },
          reliable,
        );
      }
    }
  }

  /** Follows everything sent so far, and is never lost. */
  end(arrive: () => void): void {
    this.#hold({ dueMs: performance.now() + this.#conditions.delayMs, losses: 0, wireBytes: 0, arrive }, true);
  }

  discard(): void {
    this.#passages.length = 0;
    this.#heldBytes = 0;
  }

  #repeatAfterMs(losses: number, gapMs = 0): number {
    return repeatAfterMs(roundTripMsOf(this.#impairment.route()), losses, gapMs);
  }

  #hold(passage: Passage, inOrder: boolean): void {
    const passages = this.#passages;
    const index = inOrder ? passages.length : passages.findLastIndex(({ dueMs }) => dueMs <= passage.dueMs) + 1;
    passages.splice(index, 0, passage);
    this.#heldBytes += passage.wireBytes;
    if (index === 0) this.#drain();
  }

  #drain(): void {
    const passages = this.#passages;
    for (let next = passages[0]; next && next.dueMs <= performance.now(); next = passages[0]) {
      if (next.losses === 0) {
        passages.shift();
        this.#heldBytes -= next.wireBytes;
        next.arrive();
      } else this.#repeat(next);
    }
    clearTimeout(this.#timer);
    this.#timer = passages[0] && setTimeout(() => this.#drain(), Math.max(0, passages[0].dueMs - performance.now()));
  }

  #repeat(passage: Passage): void {
    const atMs = this.#wire.carry(this.#conditions, passage.wireBytes, passage.dueMs);
    passage.dueMs = atMs ?? passage.dueMs + this.#repeatAfterMs(passage.losses);
    passage.losses = atMs === undefined ? passage.losses + 1 : 0;
  }
}

/** Carries both directions, closing included. On a perfect route a message passes at once and is not copied. */
export function impair(inner: Connection, impairment: Impairment): Connection {
  const outward = new Lane(impairment, "outward", (bytes) => inner.send(bytes));
  const inward = new Lane(impairment, "inward", (bytes) => outer.onMessage?.(bytes));
  let cut = false;
  const carry = (lane: Lane, bytes: Uint8Array): void => {
    if (cut) return;
    if (!lane.full) lane.carry(bytes);
    else if (impairment.reliable) {
      const reason = "the emulated network holds too much";
      cut = true;
      outward.discard();
      inward.discard();
      inner.close(reason);
      // Not from inside `send`, where the pump is busy with the core's outputs.
      inward.end(() => queueMicrotask(() => outer.onClose?.(reason)));
    }
  };
  const outer: Connection = {
    send: (bytes) => carry(outward, bytes),
    close: (reason) => outward.end(() => inner.close(reason)),
  };
  inner.onMessage = (bytes) => carry(inward, bytes);
  inner.onClose = (reason) => {
    outward.discard();
    inward.end(() => outer.onClose?.(reason));
  };
  return outer;
}
