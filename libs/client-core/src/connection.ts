import {
  type Address,
  type ClientToProxy,
  ClockFollower,
  clientToProxy,
  encode,
  Link,
  Outbox,
  type Output,
  PROTOCOL_VERSION,
  type ProxyToClient,
  proxyToClient,
  type Refusal,
  WireError,
} from "@nearfield/protocol";

/** Six keepalives. */
const SILENCE_MS = 3000;

/** What a join shows in a real world. */
export interface Credentials {
  readonly key: string;
  readonly ticket: string;
}

/** Why a link ended, where it was not lost. */
export type Parting = Refusal | "left";

/** A client's one link to its proxy, and the match clock that comes over it. */
export class Connection {
  readonly clock = new ClockFollower();
  rewrite: ((message: ClientToProxy) => ClientToProxy | undefined) | undefined;
  /** They take the place of the request's key, which then stays the player's secret. */
  credentials: Credentials | undefined;
  parting: Parting | undefined;
  private readonly outbox = new Outbox();
  private readonly onLost: () => void;
  private current: { readonly proxy: Address; readonly link: Link<ProxyToClient> } | undefined;
  private polledMs = 0;
  private stalledMs = Number.NEGATIVE_INFINITY;

  constructor(onLost: () => void) {
    this.onLost = onLost;
  }

  get roundTripMs(): number {
    return this.current?.link.roundTripMs ?? 0;
  }

  /** When the proxy was last heard, or the link was opened. Nothing without a link. */
  get heardMs(): number | undefined {
    return this.current?.link.heardMs;
  }

  get wakeAtMs(): number {
    return this.current?.link.wakeAtMs ?? Number.POSITIVE_INFINITY;
  }

  open(proxy: Address, nowMs: number): void {
    this.current = { proxy, link: new Link(proxyToClient, nowMs, { eager: true, lazy: "this" }) };
    this.polledMs = nowMs;
    this.parting = undefined;
  }

  close(reason: string): void {
    if (this.current) this.outbox.close(this.current.proxy, reason);
    this.current = undefined;
  }

  handleDisconnect(proxy: Address): void {
    if (this.current?.proxy !== proxy) return;
    this.current = undefined;
    this.onLost();
  }

  send(message: ClientToProxy, gapMs?: number): void {
    if (message.type === "leave") this.parting = "left";
    const shown = message.type === "join" ? { ...message, join: { ...message.join, ...this.credentials } } : message;
    const said = this.rewrite ? this.rewrite(shown) : shown;
    if (said) this.sendAsIs(said, gapMs);
  }

  sendAsIs(message: ClientToProxy, gapMs?: number): void {
    this.current?.link[message.type === "say" ? "sendBulk" : "sendEvent"](encode(clientToProxy, message), gapMs);
  }

  /** Says something that changes nothing, for the acknowledgement that a live proxy owes it. */
  prod(): void {
    this.sendAsIs({ type: "version", version: PROTOCOL_VERSION });
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): ProxyToClient[] {
    if (this.current?.proxy !== from) return [];
    const { link } = this.current;
    try {
      const messages = link.receive(bytes, nowMs);
      for (const message of messages) if (message.type === "refused") this.parting = message.reason;
      const last = messages.at(-1);
      if (last?.type === "time") this.clock.observe(last.matchMs, link.latestRoundTripMs, nowMs);
      return messages;
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      this.lose(error.message);
      return [];
    }
  }

  flush(nowMs: number): void {
    if (!this.current) return;
    const { proxy, link } = this.current;
    // After a stall of this program itself, the proxy's packets are probably waiting to be read.
    if (nowMs - this.polledMs > SILENCE_MS / 2) this.stalledMs = nowMs;
    const stalled = nowMs - this.stalledMs < SILENCE_MS / 3;
    this.polledMs = nowMs;
    if (link.overflowed || (nowMs - link.heardMs > SILENCE_MS && !stalled)) this.lose("the proxy is silent");
    else link.poll(nowMs, (packet) => this.outbox.datagram(proxy, packet));
  }

  take(): Output[] {
    return this.outbox.take();
  }

  private lose(reason: string): void {
    this.close(reason);
    this.onLost();
  }
}
