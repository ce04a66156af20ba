import type { Host } from "@nearfield/netsim";
import { indexOf } from "@nearfield/protocol";
import { type Authority, DECIDERS, HIT_JUDGES, MODES, PICKUP_DECIDERS } from "@nearfield/rules";
import { hostName } from "../metrics/traffic.ts";
import type { Run } from "../run.ts";
import type { Actor } from "../stage.ts";
import type { Partition } from "../weather.ts";
import { Forger } from "./forger.ts";

/** `predictWalls` stays as it is: without it a client is not meant to agree with its server. */
const CELL_CHANGES: readonly Partial<Authority>[] = [
  ...DECIDERS.map((movement) => ({ movement })),
  ...PICKUP_DECIDERS.map((pickup) => ({ pickup })),
  ...HIT_JUDGES.flatMap((judge) => [{ arrow: judge }, { sword: judge }, { bolt: judge }]),
  { contact: "server" },
  { contact: "client" },
  { fastPath: false },
  { provisional: false },
  { provisional: true },
];

/** Long enough for a client to give its proxy up. */
const ROAM_OUTAGE_MS = 3500;
const RETURN_WITHIN_MS = 3000;

/** Partitions, crashes, forgeries, changes of authority and departures, at random moments of the measured time. */
export class Faults {
  private readonly run: Run;
  private readonly random: () => number;
  private readonly forger = new Forger();

  constructor(run: Run) {
    this.run = run;
    this.random = run.random("faults");
  }

  schedule(fromMs: number, toMs: number): void {
    const { faults } = this.run.scenario;
    const scatter = (perMinute: number, fault: () => void): void => {
      const count = Math.floor((perMinute * (toMs - fromMs)) / 60_000 + this.random());
      for (let made = 0; made < count; made++) this.run.at(fromMs + this.random() * (toMs - fromMs), fault);
    };
    scatter(faults.partitionsPerMinute, () => this.partition());
    scatter(faults.switchesPerMinute, () => this.switchAuthority());
    scatter(faults.departuresPerMinute, () => this.depart());
    scatter(faults.roomCrashesPerMinute, () => this.crashRoom());
    scatter(faults.storeOutagesPerMinute, () => this.loseStore());
    scatter(faults.proxyCrashesPerMinute, () => this.crashProxy());
    if (faults.forgeriesPerMinute) scatter(faults.forgeriesPerMinute, () => this.forge());
  }

  private pick<Value>(values: readonly Value[]): Value {
    return values[Math.floor(this.random() * values.length)] as Value;
  }

  private partition(): void {
    const { stage } = this.run;
    const { proxies, match } = stage;
    const servers = stage.rooms.servers.length > 0 ? stage.rooms.servers : proxies;
    const clients = stage.actors.filter(({ gone }) => !gone).map(({ host }) => host);
    const [these, those] = this.pick<readonly [readonly Host[], readonly Host[] | "all"]>([
      [clients.length > 0 ? clients : proxies, "all"],
      [proxies, "all"],
      [servers, "all"],
      [proxies, proxies],
      [proxies, [...servers, match]],
      [servers, [...servers, match]],
    ]);
    const a = this.pick(these).address;
    const others = those === "all" ? [] : those.filter(({ address }) => address !== a);
    const b = others.length > 0 ? this.pick(others).address : undefined;
    const oneWay = this.random() < 0.25;
    const stops: Partition = (from, to) => from === a && (b === undefined || to === b);
    const forMs = this.spanMs();
    this.cut(oneWay ? stops : (from, to) => stops(from, to) || stops(to, from), forMs);
    const from = b === undefined ? "everyone" : hostName(b);
    this.note(`${hostName(a)} is cut from ${from} for ${Math.round(forMs)} ms${oneWay ? ", outward only" : ""}`);
  }

  private spanMs(): number {
    return (0.1 + 0.9 * this.random()) * this.run.scenario.faults.partitionSeconds * 1000;
  }

  private crashRoom(): void {
    const { rooms, match } = this.run.stage;
    const room = this.pick<Host>([match, ...rooms.servers]);
    const forMs = this.outage(`${hostName(room.address)} dies`);
    rooms.crash(room, forMs, this.random() < 0.5 ? 0 : forMs);
  }

  private loseStore(): void {
    this.run.stage.rooms.loseStore(this.outage("the store is away"));
  }

  private crashProxy(): void {
    const { stage } = this.run;
    const proxy = Math.floor(this.random() * stage.proxies.length);
    stage.crashProxy(proxy, this.outage(`proxy ${proxy} dies`));
  }

  private forge(): void {
    const { proxies, rooms, game } = this.run.stage;
    // A replica is its own server.
    if (rooms.servers.length === 0) return;
    const { address, core } = this.pick(proxies);
    const [x, y] = [game.map.width, game.map.height].map((tiles) => Math.floor(this.random() * tiles)) as [
      number,
      number,
    ];
    this.run.stage.rogueProxies.add(indexOf(address));
    this.forger.forge(core, { x, y });
    this.note(`${hostName(address)} forges its next record`);
  }

  /** Picks how long a failure lasts. For that long the network does not count as clean, though nothing is cut. */
  private outage(what: string): number {
    const forMs = this.spanMs();
    this.cut(() => false, forMs);
    this.note(`${what} for ${Math.round(forMs)} ms`);
    return forMs;
  }

  private switchAuthority(): void {
    const mode = this.pick(MODES);
    this.run.setMode(mode, this.random() < 0.5 ? {} : this.pick(CELL_CHANGES));
  }

  private depart(): void {
    const { run } = this;
    const playing = run.stage.actors.filter(
      (actor) => !actor.gone && actor.host.core.client.playing && !run.stage.isCheat(actor),
    );
    if (playing.length === 0) return;
    const actor = this.pick(playing);
    const proxy = Math.floor(this.random() * run.stage.proxies.length);
    const backAtMs = run.nowMs + this.random() * RETURN_WITHIN_MS;
    const name = hostName(actor.host.address);
    this.pick([
      () => {
        run.stage.leave(actor);
        run.at(backAtMs, () => run.replace(actor, proxy, "newcomer"));
        this.note(`${name} leaves, and a newcomer joins at proxy ${proxy}`);
      },
      () => {
        this.isolate(actor, ROAM_OUTAGE_MS);
        actor.proxy = proxy;
        this.note(`${name} loses its network, and comes back at proxy ${proxy}`);
      },
      () => {
        this.isolate(actor, ROAM_OUTAGE_MS);
        actor.gone = true;
        run.at(backAtMs, () => run.replace(actor, proxy, "same player"));
        this.note(`${name} reloads its page, at proxy ${proxy}`);
      },
    ])();
  }

  /** Outlasts the healing of the network, since it stands for a machine that is off and not for a fault of a link. */
  private isolate({ host }: Actor, forMs: number): void {
    const { absent } = this.run.weather;
    absent.add(host.address);
    this.run.at(this.run.nowMs + forMs, () => absent.delete(host.address));
  }

  private cut(partition: Partition, forMs: number): void {
    const { partitions } = this.run.weather;
    partitions.add(partition);
    this.run.at(this.run.nowMs + forMs, () => partitions.delete(partition));
  }

  private note(what: string): void {
    this.run.emit?.({ type: "fault", what });
  }
}
