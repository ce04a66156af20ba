import { MatchCore } from "@nearfield/match-core";
import { Disk, type Host, type HostOptions, type Network } from "@nearfield/netsim";
import { type Address, addressOf, type DurableCore, indexOf, MATCH, type Saved } from "@nearfield/protocol";
import type { Game, Policy } from "@nearfield/rules";
import { ServerCore, type ServerEvent } from "@nearfield/server-core";

/** What a server takes back if it dies before storing it. */
const STORED_EVENTS: readonly ServerEvent["type"][] = ["take", "hit", "act", "spawn"];

export interface RoomsOptions {
  readonly game: Game;
  /** The rooms keep journals, as in a cluster, and so can be crashed. */
  readonly durable?: boolean | undefined;
  readonly clocks?: ((address: Address) => HostOptions) | undefined;
  readonly policy?: Policy | undefined;
  readonly onServerEvent?: ((server: number, event: ServerEvent) => void) | undefined;
}

/** The match room and the region servers on the virtual network, with the store and the failures of a cluster. */
export class Rooms {
  readonly match: Host<MatchCore>;
  readonly servers: readonly Host<ServerCore>[];
  private readonly network: Network;
  private readonly options: RoomsOptions;
  private readonly disks = new Map<Address, Disk>();
  /** The observer hears of a result when it is stored, since only then does it stand. */
  private readonly unstored = new Map<Address, ServerEvent[]>();
  private outages = 0;

  constructor(network: Network, options: RoomsOptions) {
    this.network = network;
    this.options = options;
    const add = (address: Address): Host<DurableCore> => {
      const { core, store } = this.boot(address);
      return Object.assign(network.add(address, core, options.clocks?.(address)), { store });
    };
    this.match = add(MATCH) as Host<MatchCore>;
    this.servers = Array.from(
      { length: options.game.settings.topology === "replicated" ? 0 : options.game.settings.servers },
      (_, index) => add(addressOf("server", index)) as Host<ServerCore>,
    );
  }

  private get all(): readonly Host[] {
    return [this.match, ...this.servers];
  }

  /** Whether the observer has heard of all that a server holds. */
  isTold({ address, down }: Pick<Host, "address" | "down">): boolean {
    return !down && (this.unstored.get(address)?.length ?? 0) === 0;
  }

  /** Connects the rooms that are up and not yet connected. */
  link(): void {
    const up = this.all.filter(({ down }) => !down);
    if (this.outages > 0) return;
    for (const [index, room] of up.entries()) {
      for (const other of up.slice(0, index))
        if (!room.pipes.get(other.address)?.heard) this.network.connect(room, other);
    }
  }

  /** Kills a room. A successor takes over after `forMs`, or as soon after that as the store is there. */
  crash(room: Host, forMs: number, noticedMs = 0): void {
    const { network } = this;
    if (room.down) return;
    network.kill(room, Math.min(noticedMs, forMs));
    const adopt = (): void => {
      if (this.outages > 0) {
        network.agenda.at(network.nowMs + forMs, adopt);
        return;
      }
      const { core, store } = this.boot(room.address);
      network.revive(Object.assign(room, { store }), core);
      this.link();
    };
    network.agenda.at(network.nowMs + forMs, adopt);
  }

  /** Takes the store away, and with it the links between rooms, which it carries. */
  loseStore(forMs: number): void {
    const { network, all } = this;
    const change = (by: number): void => {
      this.outages += by;
      for (const disk of this.disks.values()) disk.away = this.outages > 0;
      this.link();
    };
    change(1);
    for (const [index, room] of all.entries()) for (const other of all.slice(0, index)) network.sever(room, other);
    network.agenda.at(network.nowMs + forMs, () => change(-1));
  }

  private boot(address: Address): { core: DurableCore; store: Host["store"] } {
    const { durable, onServerEvent } = this.options;
    const tell = onServerEvent && ((event: ServerEvent): void => onServerEvent(indexOf(address), event));
    if (!durable) return { core: this.coreOf(address, undefined, tell), store: undefined };

    const disk = this.disks.get(address) ?? new Disk(this.network.agenda);
    const { saved, write } = disk.open();
    const unstored: ServerEvent[] = [];
    this.disks.set(address, disk);
    this.unstored.set(address, unstored);
    const core = this.coreOf(address, saved, (event) => {
      const followsSpawn =
        event.type === "attack" && unstored.some((e) => e.type === "spawn" && e.avatar === event.avatar);
      if (followsSpawn || STORED_EVENTS.includes(event.type)) unstored.push(event);
      else tell?.(event);
    });
    const store: Host["store"] = (changes) => {
      const count = unstored.length;
      disk.onWrite = () => {
        for (const event of unstored.splice(0, count)) tell?.(event);
      };
      write(changes, () => {
        const host = this.network.hosts.get(address);
        if (host?.core === core && !host.down) host.act(() => core.stored());
      });
    };
    return { core, store };
  }

  private coreOf(address: Address, saved: Saved | undefined, onEvent?: (event: ServerEvent) => void): DurableCore {
    const { game, policy } = this.options;
    if (address === MATCH) return new MatchCore(game, { saved });
    return new ServerCore(game, indexOf(address), { policy, onEvent, saved });
  }
}
