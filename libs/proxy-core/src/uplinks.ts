import {
  addressOf,
  type Case,
  encode,
  type FromServer,
  OUTCOME_WITHIN_MS,
  type Outbox,
  type ProxyToServer,
  proxyToServer,
} from "@nearfield/protocol";

/** An unneeded connection stays this long, for answers still on their way and for a player who turns back. */
const LINGER_MS = 5000;
/** While a server cannot be reached. Beyond it the oldest messages go; a later record stands without them. */
const WAITING_LIMIT = 8192;

type Claim = Case<ProxyToServer, "claim">;

interface Uplink {
  connected: boolean;
  neededMs: number;
  waiting: Uint8Array[];
  /** Records that the server needs only by the next checkpoint. They leave with anything that goes sooner. */
  batch: Uint8Array[];
  /** Those without an outcome, which are repeated on every new connection. */
  readonly claims: Map<string, Claim>;
  /** An earlier connection ended, and what it carried may be lost. */
  broken: boolean;
}

function idOf({ avatar, item, generation }: Record<"avatar" | "item" | "generation", number>): string {
  return `${avatar}/${item}/${generation}`;
}

/** One connection to each server that a proxy needs, and to no other. */
export class Uplinks {
  private readonly uplinks = new Map<number, Uplink>();
  private readonly outbox: Outbox;
  private readonly beside: boolean;

  /** `beside` says that the one server is in this process, where waiting to share a frame saves nothing. */
  constructor(outbox: Outbox, beside: boolean) {
    this.beside = beside;
    this.outbox = outbox;
  }

  isConnected(server: number): boolean {
    return this.uplinks.get(server)?.connected === true;
  }

  need(server: number, nowMs: number): Uplink {
    let uplink = this.uplinks.get(server);
    if (!uplink) {
      uplink = { connected: false, neededMs: nowMs, waiting: [], batch: [], claims: new Map(), broken: false };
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
    } else this.transmit(server, uplink, bytes, urgent || this.beside);
  }

  sendByCheckpoint(server: number, message: ProxyToServer, nowMs: number): void {
    const uplink = this.need(server, nowMs);
    if (uplink.connected) uplink.batch.push(encode(proxyToServer, message));
    else this.send(server, message, false, nowMs);
  }

  passCheckpoint(): void {
    for (const [server, uplink] of this.uplinks) this.drain(server, uplink);
  }

  claim(server: number, claim: Claim, nowMs: number): void {
    const uplink = this.need(server, nowMs);
    if (uplink.claims.size < WAITING_LIMIT) uplink.claims.set(idOf(claim), claim);
    if (uplink.connected) this.transmit(server, uplink, encode(proxyToServer, claim), true);
  }

  openClaim(server: number, name: Parameters<typeof idOf>[0]): Claim | undefined {
    return this.uplinks.get(server)?.claims.get(idOf(name));
  }

  handleOutcome(server: number, outcome: Case<FromServer, "outcome">): void {
    this.uplinks.get(server)?.claims.delete(idOf(outcome));
  }

  stampAll(matchMs: number, clientLagMs: number): void {
    const bytes = encode(proxyToServer, { type: "stamp", matchMs, clientLagMs });
    for (const [server, uplink] of this.uplinks) if (uplink.connected) this.transmit(server, uplink, bytes, true);
  }

  /** Returns whether an earlier connection was lost. */
  handleConnect(server: number, nowMs: number): boolean {
    const uplink = this.need(server, nowMs);
    uplink.connected = true;
    // A release must not overtake the claim that was made under its lease.
    for (const bytes of [...uplink.claims.values().map((claim) => encode(proxyToServer, claim)), ...uplink.waiting])
      this.outbox.send(addressOf("server", server), bytes);
    uplink.waiting = [];
    return uplink.broken;
  }

  handleDisconnect(server: number): void {
    const uplink = this.uplinks.get(server);
    if (uplink) Object.assign(uplink, { connected: false, broken: true, batch: [] });
    this.outbox.forget(addressOf("server", server));
  }

  close(server: number, reason: string): void {
    this.uplinks.delete(server);
    this.outbox.close(addressOf("server", server), reason);
  }

  unneeded(nowMs: number): number[] {
    return [...this.uplinks]
      .filter(([, { neededMs, claims }]) => nowMs - neededMs > (claims.size > 0 ? OUTCOME_WITHIN_MS : LINGER_MS))
      .map(([server]) => server);
  }

  private transmit(server: number, uplink: Uplink, bytes: Uint8Array, urgent: boolean): void {
    this.drain(server, uplink);
    if (urgent) this.outbox.send(addressOf("server", server), bytes);
    else this.outbox.sendLater(addressOf("server", server), bytes);
  }

  private drain(server: number, { batch }: Uplink): void {
    for (const bytes of batch) this.outbox.sendLater(addressOf("server", server), bytes);
    batch.length = 0;
  }
}
