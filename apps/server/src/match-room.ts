import { type Client, CloseCode } from "@colyseus/core";
import { decodeSignal, encodeSignal, FRAME_BACKLOG_BYTES, type ProxyCard, SIGNAL } from "@nearfield/driver";
import type { WebSocket } from "ws";
import { CoreRoom, type RoomSetup } from "./core-room.ts";

/** The one room that every proxy is in, so it also lists them and relays their WebRTC signalling. */
export class MatchRoom extends CoreRoom {
  override async onCreate(options: { setup: () => RoomSetup }): Promise<void> {
    await super.onCreate(options);
    this.onMessageBytes(SIGNAL, (client: Client, bytes: Uint8Array) => this.#relay(client, bytes));
  }

  get proxies(): ProxyCard[] {
    return [...this.seats.values()].map((seat) => seat.card).sort((a, b) => a.id - b.id);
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
      receiver.sendBytes(SIGNAL, encodeSignal({ ...signal, peer: sender.card.id }));
    }
  }
}
