import { type ClientCore, type Parting, Roamer, type RoamStatus } from "@nearfield/client-core";
import {
  busyAmong,
  type ProxyEndpoint,
  relayPathOf,
  type TicketedProxy,
  type TicketsRefused,
} from "@nearfield/control";
import { type Address, type Core, indexOf } from "@nearfield/protocol";
import type { Connection, Logger } from "@nearfield/runtime";
import { BUSY, Pump, WorkMeter } from "@nearfield/runtime";
import { openSocket } from "./dial.ts";
import { TicketCache } from "./ticket-cache.ts";

/** What `onFailure` is told where there is no CPU for a newcomer. */
export const REFUSED_AS_BUSY = "refused: busy";

/** By the relay, a program calls no address that a proxy names. */
export type WorldRoute = "direct" | "relay";
export type ProxyChoice = (proxies: readonly TicketedProxy[]) => readonly TicketedProxy[];
export type SessionEnding = Parting | TicketsRefused["reason"] | "outdated" | "stopped";

export interface JoinOptions {
  readonly worldUrl: string;
  /** The key in its join request is the player's secret, and goes only to the world. */
  readonly client: ClientCore;
  /** What wraps the client, such as a bot. */
  readonly core?: Core | undefined;
  readonly log: Logger;
  readonly code?: string | undefined;
  /** The `id` of the listing that the client's game was made from. */
  readonly world?: string | undefined;
  readonly route?: WorldRoute | undefined;
  /** Those that it may use, best first. */
  readonly choose?: ProxyChoice | undefined;
  /** A WebSocket by default. It must settle. */
  readonly open?: ((endpoint: ProxyEndpoint & { readonly proxy: number }) => Promise<Connection>) | undefined;
  /** Called before each join. */
  readonly onConnect?: ((proxy: number) => void) | undefined;
  /** A dial or a request for tickets failed, and will be tried again. */
  readonly onFailure?: ((reason: string) => void) | undefined;
}

export interface WorldSession {
  readonly proxy: number | undefined;
  readonly status: RoamStatus;
  readonly ended: Promise<SessionEnding>;
  /** For a call on the client, such as an input. */
  act(action: (nowMs: number) => void): void;
  /** Gives the avatar up. */
  leave(): void;
  /** Hangs up, and the avatar waits. */
  stop(): void;
}

/** Spreads numbered players over the proxies, and those of a failed proxy over all the others. */
export function startingAt(index: number): ProxyChoice {
  return (proxies) => {
    const first = index % proxies.length;
    const others = proxies.toSpliced(first, 1);
    const second = Math.floor(index / proxies.length) % others.length;
    return [...proxies.slice(first, first + 1), ...others.slice(second), ...others.slice(0, second)];
  };
}

/** Puts a client in a world and keeps it there, on whichever proxy works, until the session ends. */
export function joinWorld(options: JoinOptions): WorldSession {
  const { worldUrl, client, core = client, log, code, world, route, choose, open = openSocket } = options;
  const ended = Promise.withResolvers<SessionEnding>();
  const dialled = new Map<number, TicketedProxy>();
  const end = (ending: SessionEnding): void => {
    ticketCache.close();
    pump.stop();
    ended.resolve(ending);
  };
  const fail = (reason: string): void => {
    if (reason === BUSY.reason) roamer.handleBusy();
    options.onFailure?.(reason === BUSY.reason ? REFUSED_AS_BUSY : reason);
  };
  const dial = async (to: Address): Promise<Connection> => {
    try {
      const proxy = ticketCache.proxy(indexOf(to));
      if (!proxy) throw new Error("the proxy is no longer listed");
      dialled.set(proxy.id, proxy);
      const url = (route !== "relay" && proxy.url) || worldUrl + relayPathOf(proxy.id);
      return await open({ url, ticket: proxy.ticket, proxy: proxy.id });
    } catch (error) {
      fail((error as Error).message);
      queueMicrotask(() => pump.act((nowMs) => roamer.disconnect(to, nowMs)));
      throw error;
    }
  };
  const roamer = new Roamer(client, core, {
    random: Math.random,
    credentials(proxy) {
      options.onConnect?.(proxy);
      return ticketCache.spend(dialled.get(proxy) as TicketedProxy);
    },
    onTrouble: () => ticketCache.hurry(),
    // The pump is in the middle of a poll, whose last packets must still go out.
    onParting: (parting) => queueMicrotask(() => end(parting)),
  });
  // Nobody reads a player's meter, and Node 20 has no clock for a thread's CPU time.
  const pump: Pump = new Pump(roamer, log, dial, new WorkMeter(() => 0));
  pump.onLost = (reason) => reason === BUSY.reason && fail(reason);
  const ticketCache: TicketCache = new TicketCache({
    ...{ worldUrl, secret: client.request.key, code, world },
    onRenewed(proxies) {
      const chosen = choose?.(proxies) ?? proxies;
      const ids = chosen.map(({ id }) => id);
      const busy = busyAmong(chosen);
      if (busy.length > 0 && busy.length === ids.length && !client.playing) options.onFailure?.(REFUSED_AS_BUSY);
      pump.act(() => roamer.prefer(ids, busy));
    },
    onFailure(error) {
      log.info({ reason: error.message }, "could not get tickets");
      options.onFailure?.(error.message);
    },
    onEnd: end,
  });
  return {
    get proxy() {
      return roamer.proxy;
    },
    get status() {
      return roamer.status;
    },
    ended: ended.promise,
    act: (action) => pump.act(action),
    leave() {
      pump.act((nowMs) => client.leave(nowMs));
      end("left");
    },
    stop: () => end("stopped"),
  };
}
