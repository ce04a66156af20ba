import { type Address, addressOf, type Core, GROUP, type Output, roleOf } from "@nearfield/protocol";
import { createRandom, hashInts } from "@nearfield/world";
import { Agenda } from "./agenda.ts";
import { Host, type HostOptions } from "./host.ts";
import { Pipe, type PipeContext } from "./pipe.ts";
import type { Conditions } from "./wire.ts";

/** TCP, TLS and the WebSocket upgrade; or signalling, ICE, DTLS and SCTP. */
const STREAM_HANDSHAKE_TRIPS = 3;
const CHANNEL_HANDSHAKE_TRIPS = 5;
const REDIAL_MS = 500;

function isReliable(a: Host, b: Host): boolean {
  return [a, b].some(({ address }) => roleOf(address) === "server" || roleOf(address) === "match");
}

/** Runs cores against each other in virtual time, doing for them what the apps do with real sockets. */
export class Network implements PipeContext {
  readonly agenda = new Agenda();
  readonly hosts = new Map<Address, Host>();
  /** Asked for every packet, so a test or a scenario may change its answer at any time. */
  conditions: (from: Host, to: Host) => Conditions;
  onSend: PipeContext["onSend"];
  onDeliver: PipeContext["onDeliver"];
  onClose: ((by: Host, peer: Address, reason: string) => void) | undefined;
  private readonly seed: number;
  private readonly dialling = new Set<string>();
  private readonly connections = new Map<string, number>();
  private sessions = 0;
  private group: ((from: Host, bytes: Uint8Array) => void) | undefined;

  constructor(seed: number, conditions: (from: Host, to: Host) => Conditions) {
    this.seed = seed;
    this.conditions = conditions;
  }

  get nowMs(): number {
    return this.agenda.nowMs;
  }

  add<C extends Core>(address: Address, core: C, options: HostOptions = {}): Host<C> {
    const host = new Host(this.agenda, address, core, options, (from, output) => this.handle(from, output));
    this.hosts.set(address, host);
    this.agenda.at(this.nowMs, () => host.poll());
    return host;
  }

  runFor(ms: number): void {
    this.agenda.runUntil(this.nowMs + ms);
  }

  /** Connects two hosts at once. A proxy knows each connection of a client under a new address. */
  connect(a: Host, b: Host): void {
    const name = roleOf(a.address) === "client" ? addressOf("client", this.sessions++) : a.address;
    this.hangUp(a, b.address);
    this.hangUp(b, name);
    // Each connection draws from its own stream, so that traffic on one does not change the fate of another's.
    const pair = `${a.address}/${b.address}`;
    const count = (this.connections.get(pair) ?? 0) + 1;
    this.connections.set(pair, count);
    const pipe = (from: Host, to: Host, known: Address): Pipe =>
      new Pipe(
        this,
        from,
        to,
        known,
        isReliable(a, b),
        createRandom(hashInts(this.seed, from.address, to.address, count)),
      );
    const there = pipe(a, b, name);
    const back = pipe(b, a, b.address);
    there.reverse = back;
    back.reverse = there;
    a.pipes.set(b.address, there);
    b.pipes.set(name, back);
    a.core.connect(b.address, a.nowMs);
    b.core.connect(name, b.nowMs);
    a.poll();
    b.poll();
  }

  /** Connects after a handshake's round trips, trying again through a partition for as long as it is `wanted`. */
  dial(a: Host, b: Host, wanted: () => boolean = () => true): void {
    const key = [a.address, b.address].sort().join("/");
    if (this.dialling.has(key)) return;
    this.dialling.add(key);
    const trips = isReliable(a, b) ? STREAM_HANDSHAKE_TRIPS : CHANNEL_HANDSHAKE_TRIPS;
    const attempt = (): void => {
      if (wanted() && (a.down || b.down || this.conditions(a, b).cut || this.conditions(b, a).cut)) {
        this.agenda.at(this.nowMs + REDIAL_MS, attempt);
        return;
      }
      this.dialling.delete(key);
      if (wanted()) this.connect(a, b);
    };
    this.agenda.at(this.nowMs + trips * (this.conditions(a, b).delayMs + this.conditions(b, a).delayMs), attempt);
  }

  /** Puts hosts in one multicast group, on a local network. `arrives` is asked for each datagram and receiver. */
  multicast(hosts: readonly Host[], arrives: (to: Host) => boolean): void {
    this.group = (from, bytes) => {
      for (const to of hosts) {
        if (to === from || !arrives(to)) continue;
        const deliver = (): void => to.act((core, nowMs) => core.receive(GROUP, bytes, nowMs));
        this.agenda.at(this.nowMs + this.conditions(from, to).delayMs, deliver);
      }
    };
    for (const host of hosts) host.act((core, nowMs) => core.connect(GROUP, nowMs));
  }

  /** Ends a host's process. The others find out after `noticedMs`, and those that want it call until it is up again. */
  kill(host: Host, noticedMs = 0): void {
    host.down = true;
    host.wanted.clear();
    for (const pipe of host.pipes.values()) {
      this.agenda.at(this.nowMs + noticedMs, () => {
        if (!pipe.heard) return;
        this.hangUp(pipe.to, pipe.name);
        pipe.to.poll();
        this.reopen(pipe.to, pipe.name);
      });
    }
    host.pipes.clear();
  }

  /** Starts a new process on a host that was killed. */
  revive<C extends Core>(host: Host<C>, core: C): void {
    host.core = core;
    host.down = false;
    host.poll();
  }

  /** Ends a connection at both ends, with all that is on its way. */
  sever(a: Host, b: Host): void {
    this.hangUp(a, b.address);
    this.hangUp(b, a.address);
    a.poll();
    b.poll();
  }

  private handle(host: Host, output: Output): void {
    if (output.kind === "send" && output.to === GROUP) this.group?.(host, output.bytes);
    else if (output.kind === "send") host.pipes.get(output.to)?.send(output.bytes);
    else if (output.kind === "store") host.store?.(output.changes);
    else if (output.kind === "open") {
      host.wanted.add(output.to);
      this.reopen(host, output.to);
    } else {
      const pipe = host.pipes.get(output.to);
      host.wanted.delete(output.to);
      host.pipes.delete(output.to);
      this.onClose?.(host, output.to, output.reason);
      pipe?.sendClose(() => {
        if (!pipe.heard) return;
        this.hangUp(pipe.to, pipe.name);
        pipe.to.poll();
        this.agenda.at(this.nowMs + REDIAL_MS, () => this.reopen(pipe.to, pipe.name));
      });
    }
  }

  private reopen(host: Host, address: Address): void {
    const peer = this.hosts.get(address);
    if (!peer || !host.wanted.has(address)) return;
    const mutual = roleOf(address) === "proxy";
    this.dial(host, peer, () => {
      const wanted = host.wanted.has(address) && (!mutual || peer.wanted.has(host.address));
      return wanted && !host.pipes.get(address)?.heard;
    });
  }

  private hangUp(host: Host, peer: Address): void {
    if (host.pipes.delete(peer)) host.core.disconnect(peer, host.nowMs);
  }
}
