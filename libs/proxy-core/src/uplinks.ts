import { addressOf, encode, type Outbox, type ProxyToServer, proxyToServer } from "@nearfield/protocol";

/** An unneeded connection stays this long, for answers still on their way and for a player who turns back. */
const LINGER_MS = 5000;
/** While a server cannot be reached. Beyond it the oldest messages go; a later record stands without them. */
const WAITING_LIMIT = 8192;

interface Uplink {
  connected: boolean;
  neededMs: number;
  waiting: Uint8Array[];
}

/** One connection to each server that a proxy needs, and to no other. */
export class Uplinks {
  private readonly uplinks = new Map<number, Uplink>();
  private readonly outbox: Outbox;

  constructor(outbox: Outbox) {
    this.outbox = outbox;
  }

  isConnected(server: number): boolean {
    return this.uplinks.get(server)?.connected === true;
  }

  need(server: number, nowMs: number): Uplink {
    let uplink = this.uplinks.get(server);
    if (!uplink) {
      uplink = { connected: false, neededMs: nowMs, waiting: [] };
      this.uplinks.set(server, uplink);
      this.outbox.open(addressOf("server", server));
    }
    uplink.neededMs = nowMs;
    return uplink;
  }

  /** What nobody waits for is not `urgent`, and shares a frame at the next tick. */
  send(server: number, message: ProxyToServer, urgent: boolean, nowMs: number): void {
    const uplink = this.need(server, nowMs);
    const bytes = encode(proxyToServer, message);
    if (!uplink.connected) {
      if (uplink.waiting.push(bytes) > WAITING_LIMIT) uplink.waiting.splice(0, WAITING_LIMIT / 2);
    } else if (urgent) this.outbox.send(addressOf("server", server), bytes);
    else this.outbox.sendLater(addressOf("server", server), bytes);
  }

  stampAll(matchMs: number, clientLagMs: number): void {
    const bytes = encode(proxyToServer, { type: "stamp", matchMs, clientLagMs });
    for (const [server, { connected }] of this.uplinks)
      if (connected) this.outbox.send(addressOf("server", server), bytes);
  }

  handleConnect(server: number, nowMs: number): void {
    const uplink = this.need(server, nowMs);
    uplink.connected = true;
    for (const bytes of uplink.waiting) this.outbox.send(addressOf("server", server), bytes);
    uplink.waiting = [];
  }

  handleDisconnect(server: number): void {
    const uplink = this.uplinks.get(server);
    if (uplink) uplink.connected = false;
    this.outbox.forget(addressOf("server", server));
  }

  close(server: number, reason: string): void {
    this.uplinks.delete(server);
    this.outbox.close(addressOf("server", server), reason);
  }

  unneeded(nowMs: number): number[] {
    return [...this.uplinks].filter(([, { neededMs }]) => nowMs - neededMs > LINGER_MS).map(([server]) => server);
  }
}
