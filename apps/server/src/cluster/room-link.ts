import type { Address } from "@nearfield/protocol";
import type { Connection, Pump } from "@nearfield/runtime";

/** Counted in beats and not in time, so that a stall of this process does not look like the other's silence. */
const SILENT_BEATS = 5;

/** One holding of a room. */
export type End = readonly [address: Address, fence: number];

export interface Envelope {
  readonly from: End;
  readonly to: End;
  readonly session: number;
  /** `pulse` answers a `call`, and shows a silent link to be whole. */
  readonly kind: "call" | "pulse" | "frame" | "end";
  /** How many frames of this session went before it. */
  readonly sent: number;
  readonly frame?: Uint8Array | undefined;
}

let lastSession = 0;

/**
 * One end of an ordered, lossless connection between two holdings, over a carrier that keeps order but may lose
 * anything. The lower address calls. A gap or a silence ends the session for both cores, and the next call starts afresh.
 */
export class RoomLink {
  readonly peer: End;
  readonly #self: End;
  readonly #pump: Pump;
  readonly #post: (envelope: Envelope) => void;
  readonly #lossy: boolean;
  #connection: Connection | undefined;
  #calling = false;
  #session = 0;
  #sent = 0;
  #received = 0;
  #silentBeats = 0;

  constructor(self: End, peer: End, pump: Pump, post: (envelope: Envelope) => void, lossy: boolean) {
    this.peer = peer;
    this.#self = self;
    this.#pump = pump;
    this.#post = post;
    this.#lossy = lossy;
  }

  beat(): void {
    if (this.#connection && !this.#lossy) return;
    if (++this.#silentBeats > SILENT_BEATS) this.end("silence");
    if (this.#connection) this.#say("pulse");
    else if (this.#self[0] < this.peer[0]) {
      if (!this.#calling) this.#start(++lastSession);
      this.#calling = true;
      this.#say("call");
    }
  }

  hear({ from, to, session, kind, sent, frame }: Envelope): void {
    if (from[1] !== this.peer[1] || to[1] !== this.#self[1]) return;
    if (kind === "call") {
      if (session <= this.#session) return;
      this.end("called again");
      this.#start(session);
      this.#say("pulse");
      this.#connect();
    } else if (session === this.#session && (this.#connection || this.#calling)) {
      if (kind === "end") this.end("ended by the peer");
      else if (sent !== this.#received) this.end("a gap");
      else this.#take(frame);
    }
  }

  end(reason: string): void {
    const connection = this.#connection;
    if (connection || this.#calling) this.#say("end");
    this.#connection = undefined;
    this.#calling = false;
    connection?.onClose?.(reason);
  }

  #take(frame: Uint8Array | undefined): void {
    if (this.#calling) this.#connect();
    this.#silentBeats = 0;
    if (!frame) return;
    this.#received++;
    this.#connection?.onMessage?.(frame);
  }

  #start(session: number): void {
    this.#session = session;
    this.#sent = this.#received = this.#silentBeats = 0;
  }

  #connect(): void {
    const connection: Connection = {
      send: (frame) => {
        if (this.#connection !== connection) return;
        this.#say("frame", frame);
        this.#sent++;
      },
      close: (reason) => {
        if (this.#connection === connection) this.end(reason);
      },
    };
    this.#calling = false;
    this.#connection = connection;
    this.#pump.attach(this.peer[0], connection);
  }

  #say(kind: Envelope["kind"], frame?: Uint8Array): void {
    this.#post({ from: this.#self, to: this.peer, session: this.#session, kind, sent: this.#sent, frame });
  }
}
