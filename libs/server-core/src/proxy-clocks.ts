import { addressOf } from "@nearfield/protocol";
import { BACKDATE_MS } from "@nearfield/rules";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";

/** Past this, whatever a proxy repeats on a new connection has come. */
const REPEATS_MS = 2000;
/** A proxy's clock, and a date that it lets a client give, can run this far ahead of its other records. */
const AHEAD_MS = 300;

/**
 * How late it is by each proxy's own words, which come in the order that it said them. No record is older than a
 * proxy lets a client make it, so to date one further back the proxy must have been silent on all its players, as in
 * an outage.
 */
export class ProxyClocks {
  private readonly context: Context;
  private readonly clocks = new Map<number, { readonly fromTick: number; tick: number }>();

  constructor(context: Context) {
    this.context = context;
  }

  handleConnect(proxy: number): void {
    const { game, tick } = this.context;
    this.clocks.set(proxy, { fromTick: tick + game.ticks(REPEATS_MS), tick: 0 });
  }

  /** Takes the date of a stamp, a record or an attack. */
  observe(proxy: number, tick: number): void {
    const clock = this.clocks.get(proxy);
    if (clock && tick > clock.fromTick && tick <= this.context.latestTick) clock.tick = Math.max(clock.tick, tick);
  }

  /** The earliest date that a new record of `body` can have. */
  earliestTick(body: Body): number {
    const { game, tick, room } = this.context;
    if (tick <= body.repeatsUntilTick || !room.connected.has(addressOf("proxy", body.home))) return 0;
    return (this.clocks.get(body.home)?.tick ?? 0) - game.ticks(BACKDATE_MS + AHEAD_MS);
  }

  /** Once its proxy speaks to this server of an avatar that has changed hands, only its repeats can still be late. */
  handleRecord(proxy: number, avatar: number, recordTick: number): void {
    const { game, tick } = this.context;
    const body = this.context.ownedBody(avatar);
    if (body?.home === proxy) body.repeatsUntilTick = Math.min(body.repeatsUntilTick, tick + game.ticks(REPEATS_MS));
    this.observe(proxy, recordTick);
  }
}
