/** Every call that a core received. Cores are deterministic, so a new core that gets the same calls does the same. */
import type { Address, Core, Output } from "@nearfield/protocol";

export type Call =
  | { readonly kind: "poll"; readonly atMs: number }
  | { readonly kind: "connect" | "disconnect"; readonly atMs: number; readonly peer: Address }
  | { readonly kind: "receive"; readonly atMs: number; readonly peer: Address; readonly bytes: Uint8Array };

export interface Tape {
  /** The peers that were connected at time zero, before the tape began. */
  readonly earlier: readonly Address[];
  readonly calls: Call[];
  /** All that the core sent, by which a replay shows that it did the same work. */
  sentBytes: number;
}

export function bytesSent(outputs: readonly Output[]): number {
  return outputs.reduce((sum, output) => sum + (output.kind === "send" ? output.bytes.length : 0), 0);
}

export function perform(core: Core, call: Call): Output[] {
  if (call.kind === "poll") return core.poll(call.atMs);
  if (call.kind === "receive") core.receive(call.peer, call.bytes, call.atMs);
  else core[call.kind](call.peer, call.atMs);
  return [];
}

/** Brings a new core to where the tape begins. */
export function cue(core: Core, { earlier }: Tape): void {
  for (const peer of earlier) {
    core.connect(peer, 0);
    core.poll(0);
  }
}

/** Of the whole process. */
export function cpuMsSince(before: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export function checkReplay(tape: Tape, sentBytes: number): void {
  if (sentBytes !== tape.sentBytes) throw new Error(`a replay sent ${sentBytes} bytes, and its tape ${tape.sentBytes}`);
}

/** Tapes every call on this core from now on. */
export function tap(core: Core, earlier: Iterable<Address>): Tape {
  const tape: Tape = { earlier: [...earlier], calls: [], sentBytes: 0 };
  const untapped: Core = {
    wakeAtMs: 0,
    connect: core.connect.bind(core),
    disconnect: core.disconnect.bind(core),
    receive: core.receive.bind(core),
    poll: core.poll.bind(core),
  };
  let inside = false;
  const note = (call: Call): Output[] => {
    // What a core calls on itself, it will call again.
    if (inside) return perform(untapped, call);
    inside = true;
    const outputs = perform(untapped, call);
    inside = false;
    tape.calls.push(call);
    tape.sentBytes += bytesSent(outputs);
    return outputs;
  };
  core.connect = (peer, atMs) => note({ kind: "connect", atMs, peer });
  core.disconnect = (peer, atMs) => note({ kind: "disconnect", atMs, peer });
  core.receive = (peer, bytes, atMs) => note({ kind: "receive", atMs, peer, bytes: new Uint8Array(bytes) });
  core.poll = (atMs) => note({ kind: "poll", atMs });
  return tape;
}
