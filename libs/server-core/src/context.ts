import {
  type Address,
  encode,
  type FromServer,
  fromServer,
  MATCH,
  Outbox,
  type ToMatch,
  toMatch,
} from "@nearfield/protocol";
import { type Authority, authorityOf, type Game, type Policy, Proximity } from "@nearfield/rules";
import type { Body } from "./body.ts";
import type { ServerEvent } from "./events.ts";
import { Horizon } from "./horizon.ts";

/** The state that the parts of one region server share. */
export class Context {
  readonly game: Game;
  readonly index: number;
  readonly policy: Policy;
  readonly outbox = new Outbox();
  readonly horizon: Horizon;
  readonly connected = new Set<Address>();
  /** Its own avatars and its shadows. */
  readonly bodies = new Map<number, Body>();
  readonly owned = new Set<Body>();
  /** The living, at the settled tick. */
  readonly living = new Proximity<Body>(8);
  authority: Authority;
  /** Everything up to this tick is final. */
  tick = 0;
  round = 0;
  endTick = 0;
  onEvent: ((event: ServerEvent) => void) | undefined;

  constructor(game: Game, index: number, policy: Policy) {
    this.game = game;
    this.index = index;
    this.policy = policy;
    this.horizon = new Horizon(game.tickMs);
    this.authority = authorityOf(game.settings.mode, game.settings.authority);
  }

  send(to: Address, message: FromServer): void {
    if (this.connected.has(to)) this.outbox.send(to, encode(fromServer, message));
  }

  sendAll(receivers: Iterable<Address>, message: FromServer): void {
    let bytes: Uint8Array | undefined;
    for (const to of receivers) {
      bytes ??= encode(fromServer, message);
      this.outbox.send(to, bytes);
    }
  }

  tellMatch(message: ToMatch): void {
    this.outbox.send(MATCH, encode(toMatch, message));
  }
}
