import { Bot, type BotOptions } from "@nearfield/bots";
import type { MatchCore } from "@nearfield/match-core";
import { type Conditions, type Host, Network } from "@nearfield/netsim";
import { type Address, addressOf } from "@nearfield/protocol";
import { createProxy, type Proxying, Replica } from "@nearfield/replica";
import type { Game } from "@nearfield/rules";
import type { ServerCore } from "@nearfield/server-core";
import { Rooms, type RoomsOptions } from "./rooms.ts";

const REJOIN_MS = 250;
/** What a dead proxy had already sent still arrives. */
const NOTICED_MS = 250;

export interface StageOptions extends RoomsOptions {
  readonly proxies: number;
  readonly seed: number;
  readonly conditions: (from: Host, to: Host) => Conditions;
}

export interface Actor {
  readonly host: Host<Bot>;
  readonly key: string;
  /** The proxy that it connects to, now and whenever it has lost its connection. */
  proxy: number;
  gone: boolean;
}

/** A whole world of production cores on the virtual network. */
export class Stage {
  readonly game: Game;
  readonly network: Network;
  readonly rooms: Rooms;
  readonly match: Host<MatchCore>;
  readonly proxies: readonly Host<Proxying>[];
  readonly actors: Actor[] = [];
  /** The keys of the players whose clients were modified. */
  readonly cheatKeys = new Set<string>();
  /** The proxies that were altered. */
  readonly rogueProxies = new Set<number>();
  private readonly options: StageOptions;

  constructor(options: StageOptions) {
    const { game } = options;
    this.options = options;
    this.game = game;
    this.network = new Network(options.seed, options.conditions);
    this.rooms = new Rooms(this.network, options);
    this.match = this.rooms.match;
    this.proxies = Array.from({ length: options.proxies }, (_, index) =>
      this.add(addressOf("proxy", index), this.proxyCore(index)),
    );
    this.rooms.link();
  }

  /** The region servers or, in a replicated world, the server of each proxy. */
  get servers(): readonly Pick<Host<ServerCore>, "address" | "core" | "down">[] {
    const replicas = this.proxies.flatMap(({ address, core, down }) =>
      core instanceof Replica ? { address, core: core.server, down } : [],
    );
    return [...this.rooms.servers, ...replicas];
  }

  /** The true match time, which every other clock only follows. */
  get matchMs(): number {
    return this.match.core.matchMs(this.match.nowMs);
  }

  /** Whether a server was a replica's, and has gone with all that it had not yet told. */
  isLostReplica(server: ServerCore): boolean {
    return this.rooms.servers.length === 0 && !this.servers.some(({ core, down }) => core === server && !down);
  }

  isCheat({ key }: Actor): boolean {
    return this.cheatKeys.has(key);
  }

  /** Adds a player, whose host has the address of a client with its index in `actors`. */
  join(proxy: number, options: Partial<BotOptions> = {}): Actor {
    const { network } = this;
    const index = this.actors.length;
    const dial = (): void => network.dial(actor.host, this.proxies[actor.proxy] as Host, () => !actor.gone);
    const { key = `actor-${index}`.padEnd(16, ".") } = options;
    const bot = new Bot(this.game, {
      key,
      index,
      seed: this.options.seed,
      ...options,
      onEvent: (event, nowMs) => {
        if (event.type === "lost") network.agenda.at(network.nowMs + REJOIN_MS, dial);
        options.onEvent?.(event, nowMs);
      },
    });
    const actor: Actor = { host: this.add(addressOf("client", index), bot), key, proxy, gone: false };
    this.actors.push(actor);
    dial();
    return actor;
  }

  leave(actor: Actor): void {
    actor.gone = true;
    actor.host.act((bot, nowMs) => bot.leave(nowMs));
  }

  /** Kills a proxy, whose players go to the next one. It starts again after `forMs`. */
  crashProxy(index: number, forMs: number): void {
    const { network, proxies } = this;
    const host = proxies[index];
    if (!host || host.down) return;
    for (const actor of this.actors) if (actor.proxy === index) actor.proxy = (index + 1) % proxies.length;
    network.kill(host, NOTICED_MS);
    network.agenda.at(network.nowMs + forMs, () => network.revive(host, this.proxyCore(index)));
  }

  private proxyCore(index: number): Proxying {
    const { policy, onServerEvent } = this.options;
    return createProxy(this.game, index, {
      policy,
      onEvent: onServerEvent && ((event) => onServerEvent(index, event)),
    });
  }

  private add<C extends Host["core"]>(address: Address, core: C): Host<C> {
    return this.network.add(address, core, this.options.clocks?.(address));
  }
}
