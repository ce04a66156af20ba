import type { IncomingMessage } from "node:http";
import type { ListedProxy } from "@nearfield/control";
import type { Standings } from "@nearfield/protocol";
import type { Authority, GameSpec, Mode } from "@nearfield/rules";
import type { Logger } from "@nearfield/runtime";
import express, { type Router } from "express";
import type { BanList } from "./ban-list.ts";
import type { Opening } from "./cluster/run.ts";
import { GroupKey } from "./group-key.ts";
import type { Keyring } from "./keyring.ts";
import { Moderation } from "./moderation.ts";
import { ProxyUrls } from "./proxy-urls.ts";
import { openRelay, type Relay } from "./relay.ts";
import type { HeldMatch } from "./room-host.ts";
import { distancesOf, listedFor, listing } from "./site.ts";
import { ticketRouter } from "./ticket-router.ts";
import { WorldAdmission } from "./world-admission.ts";

/** A match that could not be ended in this time, for want of Redis, is played out on the same map. */
const ROTATE_WITHIN_MS = 10_000;

export interface MatchControls {
  standings(): Standings;
  /** Players of each team, those who are away included. */
  teamSizes(): number[];
  authority(): { readonly mode: Mode; readonly authority: Authority };
  setMode(mode: Mode, cells: Partial<Authority>): void;
}

export interface HostedMatchOptions {
  /** In order of rotation. */
  readonly specs: readonly GameSpec[];
  readonly keyring: Keyring;
  readonly bans: BanList;
  readonly joinCode: string | undefined;
  readonly log: Logger;
  addressOfPlayer(request: IncomingMessage): string;
  isUnlimited(address: string): boolean;
  isForwarder(address: string): boolean;
}

/** All that is served by the holder of the match room, for as long as it holds it. */
export class HostedMatch implements MatchControls {
  readonly held: HeldMatch;
  readonly spec: GameSpec;
  readonly moderation: Moderation;
  readonly urls: ProxyUrls;
  readonly admission: WorldAdmission;
  /** The listing, tickets and the relay: at the public port, and without limits at the one on loopback. */
  readonly counters: Readonly<Record<"players" | "bots", Relay>>;
  readonly #options: HostedMatchOptions;
  readonly #groupKey: GroupKey | undefined;

  constructor(held: HeldMatch, options: HostedMatchOptions) {
    const { keyring, bans, log, isForwarder } = options;
    this.held = held;
    this.#options = options;
    this.spec = options.specs[held.run.map] as GameSpec;
    this.moderation = new Moderation({
      core: held.core,
      room: held.room,
      world: held.run.id,
      keyring,
      bans,
      log,
      isForwarder,
    });
    this.urls = new ProxyUrls(held.room, keyring, log);
    this.admission = new WorldAdmission(log);
    held.room.isInMatch = (key) => this.#isInMatch(key);
    this.#groupKey = held.game.settings.topology === "replicated" ? new GroupKey(keyring) : undefined;
    this.counters = { players: this.#counter(options.addressOfPlayer), bots: this.#counter(() => undefined) };
  }

  /** Once a result has been shown and the core has begun its next match, unless there is only one map. */
  get nextOpening(): Opening | undefined {
    const { run, game, core } = this.held;
    const maps = this.#options.specs.length;
    if (maps === 1) return undefined;
    const { round, over, endTick } = core.standings;
    const playedMs = core.matchMs(performance.now()) - (endTick * game.tickMs - game.settings.matchSeconds * 1000);
    if (round === run.firstRound || over || playedMs > ROTATE_WITHIN_MS) return undefined;
    return {
      map: (run.map + 1) % maps,
      firstRound: round,
      reputation: Buffer.from(core.reputation).toString("base64"),
      blames: core.blamesLeft,
    };
  }

  /** Passes revocations, bans and vouchings on to the proxies. Call it a few times a second. */
  enforce(): void {
    this.moderation.enforce();
    this.urls.announce();
    this.#groupKey?.share(this.held.room.lines);
  }

  /** Tells the proxies how many newcomers there is CPU for. `busy` is the busiest server's share of the last sample. */
  shareLoad(busy: number): void {
    const { lines } = this.held.room;
    const load = this.admission.sample(busy, this.held.core.players.size, lines.length, performance.now());
    for (const line of lines) line.tellLoad(load);
  }

  standings(): Standings {
    return this.held.core.standings;
  }

  teamSizes(): number[] {
    const sizes = Array.from({ length: this.held.game.settings.teams }, () => 0);
    for (const { profile } of this.held.core.players.values()) sizes[profile.team] = (sizes[profile.team] ?? 0) + 1;
    return sizes;
  }

  authority(): ReturnType<MatchControls["authority"]> {
    return this.held.core.authority;
  }

  setMode(mode: Mode, cells: Partial<Authority>): void {
    this.held.room.act(() => this.held.core.setMode(mode, cells));
  }

  /** Asked only where the answer decides whether the player gets in. */
  #isInMatch(key: string): boolean {
    const known = this.held.core.players.values().some((player) => player.key === key);
    if (!known) this.admission.countNewcomer();
    return known;
  }

  /** Spares a proxy that is out of CPU the calls of those whom it would refuse. */
  #markBusy(proxies: ListedProxy[], key: string): ListedProxy[] {
    const isBusy = ({ id }: ListedProxy): boolean =>
      this.admission.limit.overloaded || this.held.room.lineTo(id)?.census.newest?.overloaded === true;
    if (!proxies.some(isBusy) || this.#isInMatch(key)) return proxies;
    return proxies.map((proxy) => (isBusy(proxy) ? { ...proxy, busy: true } : proxy));
  }

  /** Keeps a page from showing its address to a proxy that would refuse it. */
  #markBarred(proxies: ListedProxy[], address: string | undefined): ListedProxy[] {
    if (address === undefined) return proxies;
    return proxies.map((proxy) =>
      this.held.room.lineTo(proxy.id)?.allows(address) ? proxy : { ...proxy, barred: true },
    );
  }

  #counter(addressOf: (request: IncomingMessage) => string | undefined): Relay {
    const { keyring, bans, joinCode, isUnlimited } = this.#options;
    const { run, room, core } = this.held;
    const cards = () =>
      room.lines
        .filter((line) => !line.draining)
        .map(({ card }) => ({ ...this.urls.listable(card), name: keyring.nameOf(card) }));
    const relay = openRelay(room, keyring.tickets, { addressOf, isUnlimited });
    const routes: Router = express.Router().use(
      listing({ id: run.id, spec: this.spec, locked: joinCode !== undefined }, cards, () =>
        room.lines.map(distancesOf),
      ),
      ticketRouter({
        ...{ keyring, bans, joinCode, addressOf, isUnlimited },
        lastTurnOf: (key) => core.leastPassOf(key),
        isMuted: (key) => core.players.values().some((player) => player.key === key && player.muted),
        world: () => run.id,
        proxies: (request, key) =>
          this.#markBusy(this.#markBarred(listedFor(request, cards()), addressOf(request)), key),
      }),
      relay.routes,
    );
    return { routes, upgrade: relay.upgrade };
  }
}
