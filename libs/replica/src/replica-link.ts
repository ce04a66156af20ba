import {
  type Case,
  encode,
  Link,
  PEER_GAP_MS,
  type ReplicaToReplica,
  replicaToReplica,
  WireError,
} from "@nearfield/protocol";
import { Inflow } from "./inflow.ts";
import type { Outflow } from "./outflow.ts";

/** A server says something at least every second tick, so by now multicast has stopped reaching this proxy. */
const GROUP_SILENCE_MS = 400;
/** A link keeps one state for each key. Each piece has its own. */
const NEED_KEY = -1;

/** The link to one other replica, for the life of one connection. */
export class ReplicaLink {
  readonly link: Link<ReplicaToReplica>;
  readonly inflow = new Inflow();
  /** Which run of its process it says that it is. */
  incarnation: number | undefined;
  /** The match room has named that run as a member, and the two servers are connected. */
  open = false;
  /** It gets this replica's pieces by multicast, so they go by the link only when it asks. */
  grouped = false;
  private readonly outflow: Outflow;
  /** No piece before this one will go by the link. */
  private unicastFrom = 0;
  private groupHeardMs = Number.NEGATIVE_INFINITY;
  private told = { grouped: false, gapAt: -1 };

  constructor(outflow: Outflow, ownIncarnation: number, nowMs: number) {
    this.outflow = outflow;
    this.link = new Link(replicaToReplica, nowMs, { trunk: true });
    this.link.sendEvent(encode(replicaToReplica, { type: "hello", incarnation: ownIncarnation }));
  }

  /** From the next piece on, it is owed them all. */
  begin(): void {
    this.open = true;
    this.unicastFrom = this.outflow.next;
    this.link.sendEvent(encode(replicaToReplica, { type: "start", number: this.unicastFrom }));
  }

  handle(message: ReplicaToReplica): void {
    if (message.type === "piece") this.inflow.add(message);
    else if (message.type === "hello") this.incarnation = message.incarnation;
    else if (message.type === "start") this.inflow.start(message.number);
    else if (this.open) {
      this.grouped = message.grouped;
      this.unicastFrom = Math.max(this.unicastFrom, message.from);
      if (message.gap || !message.grouped) this.unicast();
    }
  }

  handleMulticast(piece: Case<ReplicaToReplica, "piece">, nowMs: number): void {
    if (this.inflow.next === undefined) return;
    this.groupHeardMs = nowMs;
    this.inflow.add(piece);
  }

  /** Sends the pieces that it may not have. */
  unicast(): void {
    for (; this.unicastFrom < this.outflow.next; this.unicastFrom++) {
      const piece = this.outflow.piece(this.unicastFrom);
      if (!piece) throw new WireError("too far behind");
      this.link.sendState(this.unicastFrom, piece, PEER_GAP_MS);
    }
  }

  /** Tells the peer when its multicast starts or stops arriving, and when a piece of it is lost. */
  report(nowMs: number): void {
    const { next: from, hasGap } = this.inflow;
    const grouped = nowMs - this.groupHeardMs < GROUP_SILENCE_MS;
    const gap = grouped && hasGap;
    if (from === undefined || (grouped === this.told.grouped && (!gap || from === this.told.gapAt))) return;
    this.told = { grouped, gapAt: gap ? from : -1 };
    this.link.sendState(NEED_KEY, encode(replicaToReplica, { type: "need", from, grouped, gap }));
  }
}
