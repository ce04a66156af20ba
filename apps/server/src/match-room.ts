import { type Client, CloseCode } from "@colyseus/core";
import { decodeSignal, encodeSignal, NOTICE, RELAYED, SIGNAL } from "@nearfield/control";
import { FRAME_BACKLOG_BYTES } from "@nearfield/runtime";
import type { WebSocket } from "ws";
import { CoreRoom, type RoomSetup, type SignedCard } from "./core-room.ts";
import { ProxyLine } from "./proxy-line.ts";

/** The one room that every proxy is in, so it also lists them and relays their WebRTC signalling. */
export class MatchRoom extends CoreRoom {
  /** Answers a proxy that has no vacancy for a caller. */
  isInMatch: (key: string) => boolean = () => false;
  readonly #lines = new WeakMap<Client, ProxyLine>();

  override async onCreate(options: { setup: () => RoomSetup }): Promise<void> {
    await super.onCreate(options);
    this.onMessageBytes(SIGNAL, (client: Client, bytes: Uint8Array) => this.#relay(client, bytes));
    this.onMessageBytes(NOTICE, (client: Client, bytes: Uint8Array) => this.#lines.get(client)?.handleNotice(bytes));
    this.onMessageBytes(RELAYED, (client: Client, bytes: Uint8Array) => this.#lines.get(client)?.handleRelayed(bytes));
  }

  /** In order of proxy id. */
  get lines(): ProxyLine[] {
    return [...this.seats.keys()].sort((a, b) => a - b).flatMap((proxy) => this.lineTo(proxy) ?? []);
  }

  lineTo(proxy: number): ProxyLine | undefined {
    const seat = this.seats.get(proxy);
    return seat && this.#lines.get(seat.client);
  }

  override onJoin(client: Client, card: SignedCard): void {
    this.lineTo(card.id)?.end();
    this.#lines.set(client, new ProxyLine(client, card, (key) => this.isInMatch(key)));
    super.onJoin(client, card);
  }

  override onLeave(client: Client): void {
    this.#lines.get(client)?.end();
    super.onLeave(client);
  }

  /** A signal for an absent or stalled proxy is dropped, and its sender tries again. */
  #relay(client: Client, bytes: Uint8Array): void {
    const sender = this.seatOf(client);
    const signal = decodeSignal(bytes);
    if (!sender || !signal) {
      client.leave(CloseCode.WITH_ERROR);
      return;
    }
    const receiver = this.seats.get(signal.peer)?.client;
    if (receiver && (receiver.ref as WebSocket).bufferedAmount < FRAME_BACKLOG_BYTES) {
      const { id: peer, address } = sender.card;
      receiver.sendBytes(SIGNAL, encodeSignal({ ...signal, peer, address }));
    }
  }
}
