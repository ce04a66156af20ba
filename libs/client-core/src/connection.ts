import {
  type Address,
  type ClientToProxy,
  ClockFollower,
  clientToProxy,
  encode,
  Link,
  Outbox,
  type Output,
  type ProxyToClient,
  proxyToClient,
  WireError,
} from "@nearfield/protocol";

/** Six keepalives. */
const SILENCE_MS = 3000;

/** A client's one link to its proxy, and the match clock that comes over it. */
export class Connection {
  readonly clock = new ClockFollower();
  rewrite: ((message: ClientToProxy) => ClientToProxy | undefined) | undefined;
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

  get wakeAtMs(): number {
    return this.current?.link.wakeAtMs ?? Number.POSITIVE_INFINITY;
  }

  open(proxy: Address, nowMs: number): void {
    this.current = { proxy, link: new Link(proxyToClient, nowMs, { eager: true }) };
    this.polledMs = nowMs;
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
    const said = this.rewrite ? this.rewrite(message) : message;
    if (said) this.sendAsIs(said, gapMs);
  }

  sendAsIs(message: ClientToProxy, gapMs?: number): void {
    this.current?.link.sendEvent(encode(clientToProxy, message), gapMs);
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): ProxyToClient[] {
    if (this.current?.proxy !== from) return [];
    const { link } = this.current;
    try {
      const messages = link.receive(bytes, nowMs);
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
