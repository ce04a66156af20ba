import type { Address, Changes, Core, Output } from "@nearfield/protocol";
import type { Agenda } from "./agenda.ts";
import type { Pipe } from "./pipe.ts";

export interface HostOptions {
  /** What this host's own clock shows at the start. */
  readonly clockOffsetMs?: number | undefined;
  /** How much faster its clock runs, in millionths. */
  readonly driftPpm?: number | undefined;
}

/** A machine that runs one core on its own clock. */
export class Host<C extends Core = Core> {
  readonly address: Address;
  core: C;
  /** It runs nothing, and answers no call. */
  down = false;
  /** Takes the batches of a core that keeps a journal. */
  store: ((changes: Changes) => void) | undefined;
  /** Its open connections, by the address under which its core knows the other end. */
  readonly pipes = new Map<Address, Pipe>();
  /** The peers that its core has asked for. */
  readonly wanted = new Set<Address>();
  private readonly agenda: Agenda;
  private readonly handle: (host: Host, output: Output) => void;
  private readonly offsetMs: number;
  private readonly rate: number;
  private alarmMs = Number.POSITIVE_INFINITY;

  constructor(
    agenda: Agenda,
    address: Address,
    core: C,
    options: HostOptions,
    handle: (host: Host, output: Output) => void,
  ) {
    this.agenda = agenda;
    this.address = address;
    this.core = core;
    this.handle = handle;
    this.offsetMs = options.clockOffsetMs ?? 0;
    this.rate = 1 + (options.driftPpm ?? 0) / 1e6;
  }

  get nowMs(): number {
    return this.agenda.nowMs * this.rate + this.offsetMs;
  }

  /** Does something to the core, as a user or a socket would, and carries out what follows. */
  act(action: (core: C, nowMs: number) => void): void {
    action(this.core, this.nowMs);
    this.poll();
  }

  poll(): void {
    if (this.down) return;
    for (const output of this.core.poll(this.nowMs)) this.handle(this, output);
    // The small step keeps rounding from waking a core just before its time, again and again.
    const dueMs = Math.max((this.core.wakeAtMs - this.offsetMs) / this.rate, this.agenda.nowMs) + 1e-4;
    if (dueMs >= this.alarmMs - 1e-6) return;
    this.alarmMs = dueMs;
    this.agenda.at(dueMs, () => {
      if (this.alarmMs !== dueMs) return;
      this.alarmMs = Number.POSITIVE_INFINITY;
      this.poll();
    });
  }
}
