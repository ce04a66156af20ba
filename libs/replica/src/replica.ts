import {
  type Address,
  addressOf,
  type Core,
  decodeAll,
  encode,
  type FromMatch,
  fromMatch,
  GROUP,
  indexOf,
  MATCH,
  Outbox,
  type Output,
  roleOf,
  WireError,
} from "@nearfield/protocol";
import { type ProxyCensus, ProxyCore, type ProxyOptions } from "@nearfield/proxy-core";
import type { Game } from "@nearfield/rules";
import { ServerCore, type ServerOptions } from "@nearfield/server-core";
import { ReplicaMesh } from "./replica-mesh.ts";

/** Of what the match room says. The mode is for both, and the rest is for the proxy. */
const FOR_SERVER: readonly FromMatch["type"][] = ["round", "members", "durableMessage", "receipt"];

export type ReplicaOptions = ProxyOptions & Pick<ServerOptions, "policy" | "onEvent">;

/** What a proxy's process runs, in either topology. */
export type Proxying = Core & Pick<ProxyCore, "ready" | "regions" | "avatars" | "census">;

export function createProxy(game: Game, index: number, options: ReplicaOptions = {}): Proxying {
  return new (game.settings.topology === "replicated" ? Replica : ProxyCore)(game, index, options);
}

interface Halves {
  readonly proxy: ProxyCore;
  readonly server: ServerCore;
  readonly replicaMesh: ReplicaMesh;
}

/**
 * A proxy of Rokkatan's replicated topology (§3): a proxy core, and beside it a server core that owns the avatars of
 * its players and holds shadows of all others.
 */
export class Replica implements Core {
  wakeAtMs = Number.NEGATIVE_INFINITY;
  private readonly game: Game;
  private readonly index: number;
  private readonly options: ReplicaOptions;
  private readonly outbox = new Outbox();
  private readonly clients = new Set<Address>();
  private halves: Halves;
  private nowMs = 0;

  constructor(game: Game, index: number, options: ReplicaOptions = {}) {
    this.game = { ...game, owners: game.owners.map(() => index) };
    this.index = index;
    this.options = options;
    this.halves = this.start();
  }

  get server(): ServerCore {
    return this.halves.server;
  }

  get ready(): boolean {
    return this.halves.proxy.ready;
  }

  get regions(): ProxyCore["regions"] {
    return this.halves.proxy.regions;
  }

  get avatars(): ProxyCore["avatars"] {
    return this.halves.proxy.avatars;
  }

  get census(): ProxyCensus {
    return { ...this.halves.proxy.census, peers: this.halves.replicaMesh.census(this.nowMs) };
  }

  connect(peer: Address, nowMs: number): void {
    const { proxy, server, replicaMesh } = this.halves;
    if (peer === GROUP) replicaMesh.hasGroup = true;
    else if (roleOf(peer) === "proxy") replicaMesh.connect(indexOf(peer), nowMs);
    else {
      if (peer === MATCH) server.connect(MATCH);
      else this.clients.add(peer);
      proxy.connect(peer, nowMs);
    }
  }

  disconnect(peer: Address, nowMs: number): void {
    const { proxy, replicaMesh } = this.halves;
    if (peer === GROUP) replicaMesh.hasGroup = false;
    else if (roleOf(peer) === "proxy") replicaMesh.disconnect(indexOf(peer));
    else if (peer === MATCH) this.startAfresh("the match room is lost");
    else if (this.clients.delete(peer)) proxy.disconnect(peer, nowMs);
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    const { proxy, replicaMesh } = this.halves;
    try {
      if (from === MATCH) for (const message of decodeAll(fromMatch, bytes)) this.handleMatch(message, nowMs);
      else if (from === GROUP) replicaMesh.receiveMulticast(bytes, nowMs);
      else if (roleOf(from) === "proxy") replicaMesh.receive(indexOf(from), bytes, nowMs);
      else proxy.receive(from, bytes, nowMs);
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      if (from === MATCH) this.leaveMatch(error.message);
    }
  }

  poll(nowMs: number): Output[] {
    const { halves } = this;
    const { proxy, server, replicaMesh } = halves;
    // A close that is waiting must not follow, and so undo, a fresh proxy's wish to connect.
    const outputs = this.outbox.take();
    this.nowMs = nowMs;
    replicaMesh.deliver(nowMs);
    // Each half answers the other at once, so the exchange is short.
    for (let talking = true; talking && this.halves === halves; ) {
      for (const output of server.poll(nowMs)) this.fromServer(output, outputs);
      talking = false;
      for (const output of proxy.poll(nowMs)) talking = this.fromProxy(output, outputs) || talking;
    }
    this.wakeAtMs = Math.min(proxy.wakeAtMs, server.wakeAtMs, replicaMesh.flush(nowMs));
    return [...outputs, ...this.outbox.take()];
  }

  private start(): Halves {
    const { game, index, options, nowMs } = this;
    const proxy = new ProxyCore(game, index, options);
    const server = new ServerCore(game, index, { ...options, clock: proxy.clock });
    server.connect(addressOf("proxy", index));
    proxy.connect(addressOf("server", index), nowMs);
    return { proxy, server, replicaMesh: new ReplicaMesh(index, server, this.outbox) };
  }

  /** The match room has given this replica's entities to the others, so nothing that it holds may be used again. */
  private startAfresh(reason: string): void {
    const { replicaMesh } = this.halves;
    for (const client of this.clients) this.outbox.close(client, reason);
    this.clients.clear();
    replicaMesh.closeAll(reason);
    this.halves = this.start();
    this.halves.replicaMesh.hasGroup = replicaMesh.hasGroup;
  }

  private leaveMatch(reason: string): void {
    this.outbox.close(MATCH, reason);
    this.startAfresh(reason);
  }

  private handleMatch(message: FromMatch, nowMs: number): void {
    const { proxy, server, replicaMesh } = this.halves;
    const bytes = encode(fromMatch, message);
    const forServer = FOR_SERVER.includes(message.type);
    if (message.type === "members") replicaMesh.setMembers(message.members, nowMs);
    if (forServer || message.type === "mode") server.receive(MATCH, bytes, nowMs);
    if (!forServer) proxy.receive(MATCH, bytes, nowMs);
  }

  private fromServer(output: Output, outputs: Output[]): void {
    const { proxy, replicaMesh } = this.halves;
    if (output.kind !== "send" && output.kind !== "close") return;
    const isReplica = roleOf(output.to) === "server";
    if (output.kind === "close") {
      if (isReplica) replicaMesh.restart(indexOf(output.to), output.reason);
      else this.leaveMatch(output.reason);
    } else if (isReplica) replicaMesh.send(indexOf(output.to), output.bytes);
    else if (output.to === MATCH) outputs.push(output);
    else proxy.receive(addressOf("server", this.index), output.bytes, this.nowMs);
  }

  /** Returns whether it was for the server. */
  private fromProxy(output: Output, outputs: Output[]): boolean {
    if (output.kind === "store") return false;
    if (output.kind === "close" && roleOf(output.to) !== "client") this.leaveMatch(output.reason);
    else if (roleOf(output.to) !== "server") {
      if (output.kind === "close") this.clients.delete(output.to);
      outputs.push(output);
    } else if (output.kind === "send") {
      this.halves.server.receive(addressOf("proxy", this.index), output.bytes, this.nowMs);
      return true;
    }
    return false;
  }
}
