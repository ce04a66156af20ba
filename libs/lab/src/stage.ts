import { Bot, type BotOptions } from "@nearfield/bots";
import { MatchCore } from "@nearfield/match-core";
import { type Conditions, type Host, type HostOptions, Network } from "@nearfield/netsim";
import { type Address, addressOf, MATCH } from "@nearfield/protocol";
import { ProxyCore } from "@nearfield/proxy-core";
import type { Game, Policy } from "@nearfield/rules";
import { ServerCore, type ServerEvent } from "@nearfield/server-core";

const REJOIN_MS = 250;

export interface StageOptions {
  readonly game: Game;
  readonly proxies: number;
  readonly seed: number;
  readonly conditions: (from: Host, to: Host) => Conditions;
  readonly clocks?: ((address: Address) => HostOptions) | undefined;
  readonly policy?: Policy | undefined;
  readonly onServerEvent?: ((server: number, event: ServerEvent) => void) | undefined;
}

export interface Actor {
  readonly host: Host<Bot>;
  /** The proxy that it connects to, now and whenever it has lost its connection. */
  proxy: number;
  gone: boolean;
}

/** A whole world of production cores on the virtual network. */
export class Stage {
  readonly game: Game;
  readonly network: Network;
  readonly match: Host<MatchCore>;
  readonly servers: readonly Host<ServerCore>[];
  readonly proxies: readonly Host<ProxyCore>[];
  readonly actors: Actor[] = [];
  /** The keys of the players whose clients were modified. */
  readonly cheatKeys = new Set<string>();
  private readonly options: StageOptions;

  constructor(options: StageOptions) {
    const { game, policy, onServerEvent } = options;
    this.options = options;
    this.game = game;
    this.network = new Network(options.seed, options.conditions);
    this.match = this.add(MATCH, new MatchCore(game));
    this.servers = Array.from({ length: game.settings.servers }, (_, index) => {
      const onEvent = onServerEvent && ((event: ServerEvent): void => onServerEvent(index, event));
      return this.add(addressOf("server", index), new ServerCore(game, index, { policy, onEvent }));
    });
    this.proxies = Array.from({ length: options.proxies }, (_, index) =>
      this.add(addressOf("proxy", index), new ProxyCore(game, index)),
    );
    this.servers.forEach((server, index) => {
      for (const other of [this.match, ...this.servers.slice(0, index)]) this.network.connect(server, other);
    });
  }

  /** The true match time, which every other clock only follows. */
  get matchMs(): number {
    return this.match.core.matchMs(this.match.nowMs);
  }

  /** Adds a player, whose host has the address of a client with its index in `actors`. */
  join(proxy: number, options: Partial<BotOptions> = {}): Actor {
    const { network } = this;
    const index = this.actors.length;
    const dial = (): void => network.dial(actor.host, this.proxies[actor.proxy] as Host, () => !actor.gone);
    const bot = new Bot(this.game, {
      key: `actor-${index}`.padEnd(16, "."),
      index,
      seed: this.options.seed,
      ...options,
      onEvent: (event, nowMs) => {
        if (event.type === "lost") network.agenda.at(network.nowMs + REJOIN_MS, dial);
        options.onEvent?.(event, nowMs);
      },
    });
    const actor: Actor = { host: this.add(addressOf("client", index), bot), proxy, gone: false };
    this.actors.push(actor);
    dial();
    return actor;
  }

  leave(actor: Actor): void {
    actor.gone = true;
    actor.host.act((bot, nowMs) => bot.leave(nowMs));
  }

  private add<C extends Host["core"]>(address: Address, core: C): Host<C> {
    return this.network.add(address, core, this.options.clocks?.(address));
  }
}
