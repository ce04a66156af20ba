/** Records virtual worlds, and weighs their cores one at a time. */
import type { Core } from "@nearfield/protocol";
import { ProxyCore } from "@nearfield/proxy-core";
import { ServerCore } from "@nearfield/server-core";
import { serve } from "../rig/rig.ts";
import { gameOf, record, type Script, type TapedWindow } from "./recording.ts";
import { bytesSent, checkReplay, cue, perform, type Tape } from "./tape.ts";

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

function weigh<Value>(make: () => Value): { readonly value: Value; readonly bytes: number } {
  const before = liveBytes();
  const value = make();
  return { value, bytes: liveBytes() - before };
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
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  };
  const cpuMs = windows.map(({ fromMs, toMs }) => {
    playUntil(fromMs);
    return playUntil(toMs);
  });
  playUntil(Number.POSITIVE_INFINITY);
  checkReplay(tape, sentBytes);
  return cpuMs;
}

const studio = {
  record: (script: Script) => record(script, "servers"),

  weigh(script: Script): Weights {
    const { servers, proxies, windows } = record(script, "all");
    const { value: game, bytes: gameBytes } = weigh(() => gameOf(script));
    const serverMs = servers.map((tape, index) => replay(new ServerCore(game, index), tape, windows));
    const proxyMs = proxies.map((tape, index) => replay(new ProxyCore(game, index), tape, windows));
    const { value: last, bytes } = weigh(() => {
      const core = new ProxyCore(game, proxies.length - 1);
      replay(core, proxies.at(-1) as Tape, []);
      return core;
    });
    const total = (cores: number[][], window: number): number => cores.reduce((sum, ms) => sum + (ms[window] ?? 0), 0);
    return {
      windows: windows.map((window, index) => ({
        ...window,
        serverCpuMs: total(serverMs, index),
        proxyCpuMs: total(proxyMs, index),
      })),
      lastProxy: { bytes, regions: last.regions.size, avatars: last.avatars.size },
      gameBytes,
    };
  },
};
export type Studio = typeof studio;

serve(studio);
