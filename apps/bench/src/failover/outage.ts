/** How long players went without a process, by what they heard. */

import { addressOf, MATCH } from "@nearfield/protocol";
import { nameOf } from "@nearfield/runtime";
import { spreadOf } from "../spread.ts";
import type { Claim, Observation } from "./audit-bot.ts";

export const MATCH_ROOM = nameOf(MATCH);
/** A room is wanted, through a proxy, if a player of that proxy claims one of its items this soon after the kill. */
const WANTED_WITHIN_MS = 500;

export interface Outage {
  /** From the signal until the last player had what it was missing. */
  readonly ms: number;
  /** Claims that depended on the process and had no answer when the signal was sent. */
  readonly claimsInFlight: number;
  /** Those made during the outage. */
  readonly claimsMeanwhile: number;
  /** Players who had to join again. */
  readonly rejoined: number;
}

export interface ServerOutage extends Outage {
  /** When each room first answered through each proxy that wanted it. The outage is the largest. */
  readonly answersMs: Readonly<Record<string, number>>;
  /** Turns made in the dead server's regions that reached a player on another proxy during the outage. */
  readonly turnsSeen: number;
  readonly turnDelayMedianMs: number;
}

/** None for a player who is between two. */
type ProxyId = number | undefined;

export function roomOf(server: number): string {
  return nameOf(addressOf("server", server));
}

function routeOf(room: string, proxy: ProxyId): string {
  return `${room} by proxy ${proxy}`;
}

/** Follows a dead server's rooms until each has answered by every route that wanted it. */
export class ServerSilence {
  private readonly rooms: readonly string[];
  private readonly sinceMs: number;
  private readonly matchRoutes: readonly string[];
  private readonly wanted = new Set<string>();
  private readonly answeredMs = new Map<string, number>();
  private readonly turns = new Map<string, { readonly proxy: ProxyId; readonly atMs: number }>();
  private readonly turnDelaysMs: number[] = [];
  private claimsMeanwhile = 0;
  private rejoined = 0;

  /** `proxies` are those of the players, all of whom want the match room. */
  constructor(rooms: readonly string[], sinceMs: number, proxies: readonly ProxyId[]) {
    this.rooms = rooms;
    this.sinceMs = sinceMs;
    this.matchRoutes = rooms.includes(MATCH_ROOM) ? proxies.map((proxy) => routeOf(MATCH_ROOM, proxy)) : [];
  }

  get silentRoutes(): string[] {
    return this.routes.filter((route) => !this.answeredMs.has(route));
  }

  get over(): boolean {
    return (
      performance.now() > this.sinceMs + WANTED_WITHIN_MS && this.wanted.size > 0 && this.silentRoutes.length === 0
    );
  }

  /** Once it is over. */
  get outage(): Omit<ServerOutage, "claimsInFlight"> {
    const { answeredMs, sinceMs, claimsMeanwhile, rejoined, turnDelaysMs } = this;
    const answersMs = Object.fromEntries(
      this.routes.map((route) => [route, (answeredMs.get(route) as number) - sinceMs]),
    );
    return {
      ms: Math.max(...Object.values(answersMs)),
      answersMs,
      claimsMeanwhile,
      rejoined,
      turnsSeen: turnDelaysMs.length,
      turnDelayMedianMs: spreadOf(turnDelaysMs).median,
    };
  }

  want(proxy: ProxyId, { server, madeMs }: Claim): void {
    const { sinceMs, wanted } = this;
    const early = madeMs > sinceMs && (madeMs < sinceMs + WANTED_WITHIN_MS || wanted.size === 0);
    if (early && this.isDead(server)) wanted.add(routeOf(roomOf(server), proxy));
  }

  hear(proxy: ProxyId, observation: Observation): void {
    if (observation.type === "joined") this.rejoined++;
    else if (observation.type === "board") this.answer(routeOf(MATCH_ROOM, proxy));
    else if (observation.type === "turned") {
      if (this.isDead(observation.server)) this.turns.set(observation.turn, { proxy, atMs: performance.now() });
    } else if (observation.type === "saw") {
      const turn = this.turns.get(observation.turn);
      if (turn && turn.proxy !== proxy) this.turnDelaysMs.push(performance.now() - turn.atMs);
    } else if (observation.type === "answer") {
      const { claim } = observation;
      if (!this.isDead(claim.server) || claim.madeMs <= this.sinceMs) return;
      this.claimsMeanwhile++;
      this.want(proxy, claim);
      this.answer(routeOf(roomOf(claim.server), proxy));
    }
  }

  private get routes(): string[] {
    return [...new Set([...this.wanted, ...this.matchRoutes])];
  }

  private isDead(server: number): boolean {
    return this.rooms.includes(roomOf(server));
  }

  private answer(route: string): void {
    if (!this.answeredMs.has(route)) this.answeredMs.set(route, performance.now());
  }
}
