/** Records virtual worlds, and weighs their cores one at a time. */
import { setImmediate } from "node:timers/promises";
import type { Core } from "@nearfield/protocol";
import { ProxyCore } from "@nearfield/proxy-core";
import { ServerCore } from "@nearfield/server-core";
import { serve } from "../rig/rig.ts";
import { gameOf, record, type Script, type TapedWindow } from "./recording.ts";
import { bytesSent, checkReplay, cpuMsSince, cue, perform, type Tape } from "./tape.ts";

export interface Weights {
  readonly windows: readonly (TapedWindow & { readonly serverCpuMs: number; readonly proxyCpuMs: number })[];
  /** What the last proxy's core holds at the end. */
  readonly lastProxy: { readonly bytes: number; readonly regions: number; readonly avatars: number };
  /** The map and its walls, which a proxy holds whole. */
  readonly gameBytes: number;
}

function liveBytes(): number {
  // Buffers are freed a collection late.
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** The memory that is freed when the list lets go of its last value. Those before it keep the compiled code alive. */
function weigh(holder: unknown[]): number {
  const before = liveBytes();
  holder.length--;
  return before - liveBytes();
}

/** Returns the CPU time of each window, in ms. */
function replay(core: Core, tape: Tape, windows: readonly TapedWindow[]): number[] {
  cue(core, tape);
  let sentBytes = 0;
  let next = 0;
  const playUntil = (untilMs: number): number => {
    const before = process.cpuUsage();
    for (let call = tape.calls[next]; call && call.atMs < untilMs; call = tape.calls[++next]) {
      sentBytes += bytesSent(perform(core, call));
    }
    return cpuMsSince(before);
  };
  const cpuMs = windows.map(({ fromMs, toMs }) => {
    playUntil(fromMs);
    return playUntil(toMs);
  });
  playUntil(Number.POSITIVE_INFINITY);
  checkReplay(tape, sentBytes);
  return cpuMs;
}

function replayAll(script: Script) {
  const { servers, proxies, windows } = record(script, "all");
  const game = gameOf(script);
  const cores = proxies.map((_, index) => new ProxyCore(game, index));
  const serverMs = servers.map((tape, index) => replay(new ServerCore(game, index), tape, windows));
  const proxyMs = proxies.map((tape, index) => replay(cores[index] as ProxyCore, tape, windows));
  const total = (each: number[][], window: number): number => each.reduce((sum, ms) => sum + (ms[window] ?? 0), 0);
  const last = cores.at(-1) as ProxyCore;
  return {
    windows: windows.map((window, index) => ({
      ...window,
      serverCpuMs: total(serverMs, index),
      proxyCpuMs: total(proxyMs, index),
    })),
    holdings: { regions: last.regions.size, avatars: last.avatars.size },
    cores,
    games: [gameOf(script)],
  };
}

const recorder = {
  record: (script: Script) => record(script, "servers"),

  async weigh(script: Script): Promise<Weights> {
    const { windows, holdings, cores, games } = replayAll(script);
    // No frame of the replay may still hold what is weighed.
    await setImmediate();
    return { windows, lastProxy: { ...holdings, bytes: weigh(cores) }, gameBytes: weigh(games) };
  },
};
export type Recorder = typeof recorder;

serve(recorder);
