import type { Host } from "@nearfield/netsim";
import { type Authority, DECIDERS, HIT_JUDGES, MODES } from "@nearfield/rules";
import { hostName } from "../metrics/traffic.ts";
import type { Run } from "../run.ts";
import type { Actor } from "../stage.ts";
import type { Partition } from "../weather.ts";

/** `predictWalls` stays as it is: without it a client is not meant to agree with its server. */
const CELL_CHANGES: readonly Partial<Authority>[] = [
  ...DECIDERS.flatMap((decider) => [{ movement: decider }, { pickup: decider }]),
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

/** Partitions, changes of authority and departures, at random moments of the measured time. */
export class Faults {
  private readonly run: Run;
  private readonly random: () => number;

  constructor(run: Run) {
    this.run = run;
    this.random = run.random("faults");
  }

  schedule(fromMs: number, toMs: number): void {
    const { partitionsPerMinute, switchesPerMinute, departuresPerMinute } = this.run.scenario.faults;
    const scatter = (perMinute: number, fault: () => void): void => {
      const count = Math.floor((perMinute * (toMs - fromMs)) / 60_000 + this.random());
      for (let made = 0; made < count; made++) this.run.at(fromMs + this.random() * (toMs - fromMs), fault);
    };
    scatter(partitionsPerMinute, () => this.partition());
    scatter(switchesPerMinute, () => this.switchAuthority());
    scatter(departuresPerMinute, () => this.depart());
  }

  private pick<Value>(values: readonly Value[]): Value {
    return values[Math.floor(this.random() * values.length)] as Value;
  }

  private partition(): void {
    const { stage, scenario } = this.run;
    const { proxies, servers, match } = stage;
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
    const forMs = (0.1 + 0.9 * this.random()) * scenario.faults.partitionSeconds * 1000;
    this.cut(oneWay ? stops : (from, to) => stops(from, to) || stops(to, from), forMs);
    const from = b === undefined ? "everyone" : hostName(b);
    this.note(`${hostName(a)} is cut from ${from} for ${Math.round(forMs)} ms${oneWay ? ", outward only" : ""}`);
  }

  private switchAuthority(): void {
    const mode = this.pick(MODES);
    this.run.setMode(mode, this.random() < 0.5 ? {} : this.pick(CELL_CHANGES));
  }

  private depart(): void {
    const { run } = this;
    const playing = run.stage.actors.filter(
      (actor) => !actor.gone && actor.host.core.client.playing && !run.isCheat(actor),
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
