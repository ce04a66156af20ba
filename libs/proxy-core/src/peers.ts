import {
  addressOf,
  encode,
  Link,
  type Outbox,
  PEER_DOUBT_MS,
  PEER_GAP_MS,
  PEER_RECONNECT_MS,
  type ProxyToProxy,
  proxyToProxy,
} from "@nearfield/protocol";

/** A handshake is dear, and players who shared a region soon meet again. */
const LINGER_MS = 60_000;

interface Peer {
  link: Link<ProxyToProxy> | undefined;
  live: boolean;
  neededMs: number;
}

export interface PeerCensus {
  readonly proxy: number;
  readonly live: boolean;
  readonly roundTripMs: number;
  /** It hears this replica by IP multicast. */
  readonly multicast?: boolean;
}

/** The fast path: a link to each proxy that shares a region with this one. */
export class Peers {
  private readonly peers = new Map<number, Peer>();
  private readonly self: number;
  private readonly outbox: Outbox;
  private readonly onDoubt: () => void;
  private sent = 0;

  /** `onDoubt` is called when something that was counted as delivered may not have been. */
  constructor(self: number, outbox: Outbox, onDoubt: () => void) {
    this.self = self;
    this.outbox = outbox;
    this.onDoubt = onDoubt;
  }

  get census(): PeerCensus[] {
    return [...this.peers].map(([proxy, { live, link }]) => ({ proxy, live, roundTripMs: link?.roundTripMs ?? 0 }));
  }

  /** Without a link, a peer's word comes through the server, and may take any time. */
  roundTripMs(proxy: number): number {
    const peer = this.peers.get(proxy);
    return peer?.live && peer.link ? peer.link.roundTripMs : Number.POSITIVE_INFINITY;
  }

  need(proxy: number, nowMs: number): void {
    if (proxy === this.self) return;
    const peer = this.peers.get(proxy);
    if (peer) peer.neededMs = nowMs;
    else {
      this.peers.set(proxy, { link: undefined, live: false, neededMs: nowMs });
      this.outbox.open(addressOf("proxy", proxy));
    }
  }

  /** Sends to those of `audience` that can be reached. Returns them, and this proxy, as delivered. */
  multicast(audience: readonly number[], message: ProxyToProxy): number[] {
    const delivered = [this.self];
    let bytes: Uint8Array | undefined;
    for (const proxy of audience) {
      const peer = this.peers.get(proxy);
      if (!peer?.link || !peer.live) continue;
      bytes ??= encode(proxyToProxy, message);
      // Each under a key of its own: all arrive, and a lost one holds up no other.
      peer.link.sendState(this.sent++ % 2 ** 30, bytes, PEER_GAP_MS);
      delivered.push(proxy);
    }
    return delivered;
  }

  handleConnect(proxy: number, nowMs: number): void {
    this.need(proxy, nowMs);
    const peer = this.peers.get(proxy);
    if (!peer) return;
    this.doubt(peer);
    peer.link = new Link(proxyToProxy, nowMs, { trunk: true });
  }

  handleDisconnect(proxy: number): void {
    const peer = this.peers.get(proxy);
    if (!peer) return;
    peer.link = undefined;
    this.doubt(peer);
  }

  receive(proxy: number, bytes: Uint8Array, nowMs: number): ProxyToProxy[] {
    const peer = this.peers.get(proxy);
    if (!peer?.link) return [];
    const messages = peer.link.receive(bytes, nowMs);
    peer.live ||= nowMs - peer.link.answeredMs < PEER_DOUBT_MS;
    return messages;
  }

  close(proxy: number, reason: string): void {
    this.handleDisconnect(proxy);
    this.peers.delete(proxy);
    this.outbox.close(addressOf("proxy", proxy), reason);
  }

  sweep(nowMs: number): void {
    for (const [proxy, peer] of this.peers) {
      const { link } = peer;
      if (nowMs - peer.neededMs > LINGER_MS) this.close(proxy, "no region in common");
      else if (link && (link.overflowed || link.unreadMs(nowMs) > PEER_RECONNECT_MS))
        this.close(proxy, "the peer is silent");
      else if (link && nowMs - link.answeredMs > PEER_DOUBT_MS) this.doubt(peer);
    }
  }

  /** Sends what is due, and returns when to call again. */
  flush(nowMs: number): number {
    let wakeAtMs = Number.POSITIVE_INFINITY;
    for (const [proxy, { link }] of this.peers) {
      if (!link) continue;
      link.poll(nowMs, (packet) => this.outbox.datagram(addressOf("proxy", proxy), packet));
      wakeAtMs = Math.min(wakeAtMs, link.wakeAtMs);
    }
    return wakeAtMs;
  }

  private doubt(peer: Peer): void {
    if (!peer.live) return;
    peer.live = false;
    this.onDoubt();
  }
}
