import { SETTLE_CAP_MS } from "@nearfield/rules";

const WINDOW = 8;
const JITTER_MS = 10;

/** How far behind the clock a server settles: as long as its slowest player takes to be heard, up to the cap. */
export class Horizon {
  lagMs = SETTLE_CAP_MS;
  private readonly delaysMs = new Map<number, number[]>();
  private readonly heardTicks = new Map<number, number>();
  private readonly tickMs: number;

  constructor(tickMs: number) {
    this.tickMs = tickMs;
  }

  /** One way, between this server and the slowest client of a proxy. */
  delayOf(proxy: number): number {
    return Math.max(...(this.delaysMs.get(proxy) ?? [SETTLE_CAP_MS]));
  }

  /** The settled tick at a proxy's last stamp. */
  heardTickOf(proxy: number): number {
    return this.heardTicks.get(proxy) ?? Number.NEGATIVE_INFINITY;
  }

  observe(proxy: number, delayMs: number, settledTick: number): void {
    this.heardTicks.set(proxy, settledTick);
    const delays = this.delaysMs.get(proxy) ?? [];
    if (delays.push(Math.max(0, delayMs)) > WINDOW) delays.shift();
    this.delaysMs.set(proxy, delays);
    this.update();
  }

  forget(proxy: number): void {
    this.delaysMs.delete(proxy);
    this.heardTicks.delete(proxy);
    this.update();
  }

  private update(): void {
    let slowestMs = 0;
    for (const delaysMs of this.delaysMs.values()) slowestMs = Math.max(slowestMs, ...delaysMs);
    // A record that took the fast path waits at its proxy for up to a tick, to share a frame.
    this.lagMs = Math.min(SETTLE_CAP_MS, slowestMs + this.tickMs + JITTER_MS);
  }
}
