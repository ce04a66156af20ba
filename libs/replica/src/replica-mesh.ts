import {
  addressOf,
  decodeAll,
  EVERYONE,
  encode,
  GROUP,
  groupDatagram,
  indexOf,
  type Member,
  type Outbox,
  PEER_DOUBT_MS,
  PEER_RECONNECT_MS,
  replicaToReplica,
  WireError,
} from "@nearfield/protocol";
import type { PeerCensus } from "@nearfield/proxy-core";
import type { ServerCore } from "@nearfield/server-core";
import { Outflow } from "./outflow.ts";
import { ReplicaLink } from "./replica-link.ts";

/**
 * Connects a replica's server to those of all the other members, by multicast where it arrives and unicast elsewhere.
 */
export class ReplicaMesh {
  /** The process has a socket in the multicast group. */
  hasGroup = false;
  private readonly index: number;
  private readonly server: ServerCore;
  private readonly outbox: Outbox;
  private readonly outflow = new Outflow();
  private readonly replicaLinks = new Map<number, ReplicaLink>();
  /** Connections that came before the match room's list did. */
  private readonly early = new Set<number>();
  /** The incarnation of each, this one included. */
  private members = new Map<number, number>();

  constructor(index: number, server: ServerCore, outbox: Outbox) {
    this.index = index;
    this.server = server;
    this.outbox = outbox;
  }

  census(nowMs: number): PeerCensus[] {
    return [...this.replicaLinks].map(([proxy, { link, open, grouped }]) => ({
      proxy,
      live: open && nowMs - link.answeredMs < PEER_DOUBT_MS,
      roundTripMs: link.roundTripMs,
      multicast: grouped,
    }));
  }

  /** Call it before the server hears of them. */
  setMembers(members: readonly Member[], nowMs: number): void {
    const before = this.members;
    this.members = new Map(members.map(({ proxy, incarnation }) => [proxy, incarnation]));
    for (const [proxy, incarnation] of before) {
      if (proxy !== this.index && this.members.get(proxy) !== incarnation) this.close(proxy, "no longer a member");
    }
    for (const [proxy, incarnation] of this.members) {
      if (proxy !== this.index && before.get(proxy) !== incarnation) this.outbox.open(addressOf("proxy", proxy));
    }
    for (const proxy of [...this.early]) this.connect(proxy, nowMs);
  }

  connect(proxy: number, nowMs: number): void {
    const incarnation = this.members.get(this.index);
    this.disconnect(proxy);
    if (incarnation === undefined) this.early.add(proxy);
    else this.replicaLinks.set(proxy, new ReplicaLink(this.outflow, incarnation, nowMs));
  }

  disconnect(proxy: number): void {
    this.early.delete(proxy);
    if (this.replicaLinks.delete(proxy)) this.server.disconnect(addressOf("server", proxy));
  }

  closeAll(reason: string): void {
    for (const proxy of new Set([...this.members.keys(), ...this.replicaLinks.keys(), ...this.early])) {
      if (proxy !== this.index) this.close(proxy, reason);
    }
  }

  /** Gives up a connection. Both ends then make a new one, for as long as both are members. */
  restart(proxy: number, reason: string): void {
    this.close(proxy, reason);
    if (this.members.has(proxy)) this.outbox.open(addressOf("proxy", proxy));
  }

  receive(proxy: number, bytes: Uint8Array, nowMs: number): void {
    this.with(proxy, (replicaLink) => {
      for (const message of replicaLink.link.receive(bytes, nowMs)) replicaLink.handle(message);
    });
  }

  receiveMulticast(bytes: Uint8Array, nowMs: number): void {
    for (const { proxy, incarnation, piece } of decodeAll(groupDatagram, bytes)) {
      this.with(proxy, (replicaLink) => {
        if (replicaLink.incarnation !== incarnation) return;
        for (const message of decodeAll(replicaToReplica, piece)) {
          if (message.type === "piece") replicaLink.handleMulticast(message, nowMs);
        }
      });
    }
  }

  /** Gives the server what has come in order. Call it when all that the server has said is sent. */
  deliver(nowMs: number): void {
    for (const proxy of this.replicaLinks.keys()) {
      this.with(proxy, (replicaLink) => {
        const from = addressOf("server", proxy);
        if (!replicaLink.open) {
          if (replicaLink.incarnation === undefined || replicaLink.incarnation !== this.members.get(proxy)) return;
          replicaLink.begin();
          this.server.connect(from);
        }
        for (const { to, frame } of replicaLink.inflow.frames()) {
          if (to === this.index || to === indexOf(EVERYONE)) this.server.receive(from, frame, nowMs);
        }
      });
    }
  }

  send(to: number, frame: Uint8Array): void {
    const { outflow, index: proxy } = this;
    const first = outflow.add(to, frame);
    const incarnation = this.members.get(proxy) ?? 0;
    for (let number = first; this.hasGroup && number < outflow.next; number++) {
      const piece = outflow.piece(number) as Uint8Array;
      this.outbox.datagram(GROUP, encode(groupDatagram, { proxy, incarnation, piece }));
    }
  }

  /** Sends what is due, and returns when to call again. */
  flush(nowMs: number): number {
    let wakeAtMs = Number.POSITIVE_INFINITY;
    for (const proxy of this.replicaLinks.keys()) {
      this.with(proxy, (replicaLink) => {
        const { link } = replicaLink;
        if (link.overflowed || link.unreadMs(nowMs) > PEER_RECONNECT_MS) throw new WireError("the peer is silent");
        if (replicaLink.open && !replicaLink.grouped) replicaLink.unicast();
        replicaLink.report(nowMs);
        this.server.setDelay(proxy, link.roundTripMs / 2);
        link.poll(nowMs, (packet) => this.outbox.datagram(addressOf("proxy", proxy), packet));
        wakeAtMs = Math.min(wakeAtMs, link.wakeAtMs);
      });
    }
    return wakeAtMs;
  }

  private with(proxy: number, action: (replicaLink: ReplicaLink) => void): void {
    const replicaLink = this.replicaLinks.get(proxy);
    try {
      if (replicaLink) action(replicaLink);
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      this.restart(proxy, error.message);
    }
  }

  private close(proxy: number, reason: string): void {
    this.disconnect(proxy);
    this.outbox.close(addressOf("proxy", proxy), reason);
  }
}
