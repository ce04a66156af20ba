import {
  type Address,
  addressOf,
  type DurableMessage,
  EVERYONE,
  encode,
  type FromServer,
  fromServer,
  type HandoffState,
  handoffState,
  type JournalTable,
  MATCH,
  type Order,
  Room,
  type Saved,
  toMatch,
} from "@nearfield/protocol";
import {
  type Authority,
  authorityOf,
  type Blame,
  checkpointAt,
  type Game,
  isBlamed,
  type Policy,
  Proximity,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Body } from "./body.ts";
import type { ServerEvent } from "./events.ts";
import { Horizon } from "./horizon.ts";
import { Members } from "./replicated/members.ts";
import { RoundKeeper } from "./round-keeper.ts";

/** Well past the settling lag and the lead that a proxy allows its clients. */
const AHEAD_LIMIT_MS = 2000;

/** The state that the parts of one region server share. */
export class Context {
  readonly game: Game;
  readonly index: number;
  readonly policy: Policy;
  readonly room: Room;
  readonly horizon: Horizon;

  readonly handoffStates: JournalTable<HandoffState>;
  /** Its own avatars and its shadows. */
  readonly bodies = new Map<number, Body>();
  readonly owned = new Set<Body>();
  /** The living at the settled tick, but for those that rest, which are held as at the last checkpoint. */
  readonly living = new Proximity<Body>(8);
  readonly resting = new Proximity<Body>(16);
  /** Only in a replicated world, where this server is one replica's. */
  readonly members: Members | undefined;
  authority: Authority;
  blames: readonly Blame[] = [];
  /** Everything up to this tick is final. */
  tick = 0;
  /** The first that it settled. */
  startTick = 0;
  readonly round: RoundKeeper;
  onEvent: ((event: ServerEvent) => void) | undefined;

  constructor(game: Game, index: number, policy: Policy, saved: Saved | undefined) {
    this.game = game;
    this.index = index;
    this.policy = policy;
    this.room = new Room(saved, (to, envelope) =>
      to === MATCH ? encode(toMatch, envelope) : encode(fromServer, envelope),
    );
    this.handoffStates = this.room.journal.table("avatar", handoffState);
    this.round = new RoundKeeper(game, this.room);
    this.members = game.settings.topology === "replicated" ? new Members(this) : undefined;
    if (this.members) this.room.connect(EVERYONE);
    this.horizon = new Horizon(game.tickMs);
    this.authority = authorityOf(game, game.settings.mode, game.settings.authority);
  }

  /** The last with which a proxy may date anything now. */
  get latestTick(): number {
    return this.tick + this.game.ticks(AHEAD_LIMIT_MS);
  }

  /** How far one that rests may be from where it is held. */
  get restedTiles(): number {
    return (this.tick - checkpointAt(this.game, this.tick)) * this.game.stepTiles;
  }

  /** All the living that can be within a square around `place`. */
  around(place: Point, tiles: number): Body[] {
    const found = this.living.within(place, tiles);
    for (const body of this.resting.within(place, tiles + this.restedTiles))
      if (!found.includes(body) && this.bodies.get(body.id) === body) found.push(body);
    return found;
  }

  isBlamed(proxy: number): boolean {
    return isBlamed(this.blames, proxy, this.tick);
  }

  ownedBody(avatar: number): Body | undefined {
    const body = this.bodies.get(avatar);
    return body?.owner === this.index ? body : undefined;
  }

  send(to: Address, message: FromServer): void {
    this.room.send(to, encode(fromServer, message));
  }

  announce(to: Address, message: FromServer): void {
    this.room.announce(to, encode(fromServer, message));
  }

  sendAll(receivers: Iterable<Address>, message: FromServer): void {
    let bytes: Uint8Array | undefined;
    for (const to of receivers) {
      bytes ??= encode(fromServer, message);
      this.room.outbox.send(to, bytes);
    }
  }

  tellMatch(durableMessage: DurableMessage): void {
    this.room.durable.send(MATCH, durableMessage);
  }

  orderAt(server: number, avatar: number, order: Order): void {
    this.room.durable.send(addressOf("server", server), { type: "order", avatar, order });
  }

  /** Stores an avatar as it will be at the next poll, or that it is no longer here. */
  save(body: Body): void {
    if (!this.room.journal.kept) return;
    this.handoffStates.note(body.id, () => {
      const present = this.bodies.get(body.id);
      return present && this.owned.has(present) ? present.handoffState(this.tick, Number.POSITIVE_INFINITY) : undefined;
    });
  }
}
