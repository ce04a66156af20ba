/** One region server in a Colyseus room, which gets its tape's frames over real connections and answers over them. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, Room } from "@colyseus/core";
import { FRAME } from "@nearfield/control";
import type { Address } from "@nearfield/protocol";
import { ServerCore } from "@nearfield/server-core";
import type { CertificateFiles } from "../rig/certificate.ts";
import { hostRoom } from "../rig/colyseus-host.ts";
import { LOOPBACK, serve } from "../rig/rig.ts";
import { gameOf, type Script } from "./recording.ts";
import { cpuMsSince, cue, perform, type Tape } from "./tape.ts";

const lines = new Map<Address, { readonly client: Client; readonly frames: Uint8Array[] }>();
let onFrame = (): void => {};
let core: ServerCore;
let tape: Tape;
let next = 0;

export interface Stretch {
  /** Of the whole process. */
  readonly cpuMs: number;
  /** The furthest that it fell behind. */
  readonly latestMs: number;
}

async function nextFrame(peer: Address): Promise<Uint8Array> {
  for (;;) {
    const frame = lines.get(peer)?.frames.shift();
    if (frame) return frame;
    await new Promise<void>((resolve) => {
      onFrame = resolve;
    });
  }
}

class RegionRoom extends Room {
  override autoDispose = false;

  override onCreate(): void {
    this.patchRate = null;
    this.onMessageBytes(FRAME, (client: Client, bytes: Uint8Array) => {
      lines.get(client.userData)?.frames.push(bytes);
      onFrame();
    });
  }

  override onJoin(client: Client, { peer }: { peer: Address }): void {
    client.userData = peer;
    lines.set(peer, { client, frames: [] });
  }
}

const region = {
  /** Returns the port. */
  async open(script: Script, recorded: Tape, certificate: CertificateFiles): Promise<number> {
    tape = recorded;
    core = new ServerCore(gameOf(script), 0);
    cue(core, tape);
    return (await hostRoom(RegionRoom, {}, LOOPBACK.address, certificate)).port;
  },

  /** Plays the next stretch of the tape, up to `untilMs`, as if the tape had begun at the date `originMs`. */
  async play(untilMs: number, originMs: number): Promise<Stretch> {
    const before = process.cpuUsage();
    let latestMs = 0;
    for (let call = tape.calls[next]; call && call.atMs < untilMs; call = tape.calls[++next]) {
      const dueMs = originMs + call.atMs;
      if (call.kind === "receive") call = { ...call, bytes: await nextFrame(call.peer) };
      else if (call.atMs !== tape.calls[next - 1]?.atMs && dueMs > Date.now()) await sleep(dueMs - Date.now());
      for (const output of perform(core, call)) {
        if (output.kind === "send") lines.get(output.to)?.client.sendBytes(FRAME, output.bytes);
      }
      latestMs = Math.max(latestMs, Date.now() - dueMs);
    }
    return { cpuMs: cpuMsSince(before), latestMs };
  },
};
export type Region = typeof region;

serve(region);
