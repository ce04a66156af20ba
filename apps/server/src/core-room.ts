import { type Client, CloseCode, Room } from "@colyseus/core";
import { FRAME, type ProxyCard } from "@nearfield/control";
import { addressOf } from "@nearfield/protocol";
import { type Connection, FRAME_BACKLOG_BYTES, type Logger, type Pump } from "@nearfield/runtime";
import type { WebSocket } from "ws";
import type { CheckedEndpoint } from "./endpoint-check.ts";
import type { ProxyIdentity } from "./keyring.ts";

/** With no patch rate at all, Colyseus would tick the room's unused clock sixty times a second. */
const IDLE_PATCH_MS = 60_000;
const SILENCE_CHECK_MS = 250;
/** A proxy that does not answer a ping in this time gives its seat up to another with the same token. */
const ANSWER_MS = 3000;
/** For the proxy's log. One that has only reconnected is no longer listening where this is said. */
const DISPLACED = "another proxy has joined with this token; each needs its own";

export interface RoomSetup {
  readonly pump: Pump;
  readonly log: Logger;
  /** A proxy that says nothing for this long is cut off. Without it, only TCP and the transport's pings decide. */
  readonly silenceMs?: number | undefined;
}

/** What a proxy said of itself, who its token says that it is, and the address that it called from. */
export type SignedCard = Omit<ProxyCard, "rules"> & CheckedEndpoint & ProxyIdentity & { readonly address: string };

export interface Seat {
  readonly client: Client;
  readonly card: SignedCard;
  readonly connection: Connection;
}

/** It counts checks and not time, so a stall of this process, in which it read nothing, is held against nobody. */
function whenSilent(socket: WebSocket, forMs: number, act: () => void): void {
  let checks = 0;
  const timer = setInterval(() => ++checks * SILENCE_CHECK_MS > forMs && act(), SILENCE_CHECK_MS).unref();
  socket.on("message", () => {
    checks = 0;
  });
  socket.once("close", () => clearInterval(timer));
}

function answersPing(socket: WebSocket): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const [yes, no] = [() => resolve(true), () => resolve(false)];
  const timer = setTimeout(no, ANSWER_MS).unref();
  socket.on("pong", yes).on("close", no).ping();
  return promise.finally(() => {
    clearTimeout(timer);
    socket.off("pong", yes).off("close", no);
  });
}

/**
 * A Colyseus room round one core. Its clients are proxies. As it stands it is a region server. It has no schema state:
 * the core's frames say only what changed, and to whom.
 */
export class CoreRoom extends Room {
  override autoDispose = false;
  /** By proxy id. */
  protected readonly seats = new Map<number, Seat>();
  /** One ping at a time, however many ask. */
  readonly #pings = new Map<Seat, Promise<boolean>>();
  #log!: Logger;
  #pump!: Pump;
  #silenceMs: number | undefined;

  /** Colyseus copies the options it is given, so they arrive behind a function. */
  override async onCreate(options: { setup: () => RoomSetup }): Promise<void> {
    ({ pump: this.#pump, log: this.#log, silenceMs: this.#silenceMs } = options.setup());
    this.patchRate = IDLE_PATCH_MS;
    this.onMessageBytes(FRAME, (client: Client, bytes: Uint8Array) =>
      this.seatOf(client)?.connection.onMessage?.(bytes),
    );
  }

  /** For a call on the core that no connection makes. What it has to say goes out at once. */
  act(action: () => void): void {
    this.#pump.act(action);
  }

  /** Cuts off each proxy whose token has been revoked, without waiting for it to agree. */
  turnOut(stands: (pass: ProxyIdentity) => boolean): void {
    for (const { client, card } of [...this.seats.values()]) {
      if (stands(card)) continue;
      this.#log.warn({ proxy: card.id }, "proxy cut off: its token is revoked");
      (client.ref as WebSocket).terminate();
    }
  }

  /** The socket of a proxy whose machine has died stays open, so only an answer counts. */
  async isHeldByAnother(proxy: number, instance: string): Promise<boolean> {
    const seat = this.seats.get(proxy);
    if (!seat || seat.card.instance === instance) return false;
    const ping =
      this.#pings.get(seat) ?? answersPing(seat.client.ref as WebSocket).finally(() => this.#pings.delete(seat));
    this.#pings.set(seat, ping);
    return ping;
  }

  override onJoin(client: Client, card: SignedCard): void {
    const socket = client.ref as WebSocket;
    const connection: Connection = {
      send: (bytes) => {
        if (socket.bufferedAmount < FRAME_BACKLOG_BYTES) {
          client.sendBytes(FRAME, bytes);
        } else if (socket.readyState === socket.OPEN) {
          this.#log.warn({ proxy: card.id }, "proxy cut off: it reads too slowly");
          socket.terminate();
        }
      },
      close: (reason) => {
        this.#log.info({ proxy: card.id, reason }, "proxy sent away");
        client.leave(CloseCode.WITH_ERROR, this.#isDisplaced(client) ? DISPLACED : undefined);
      },
    };
    if (this.#silenceMs !== undefined) {
      whenSilent(socket, this.#silenceMs, () => {
        this.#log.warn({ proxy: card.id }, "proxy cut off: it is silent");
        socket.terminate();
      });
    }
    client.userData = card.id;
    this.seats.set(card.id, { client, card, connection });
    this.#log.info({ proxy: card.id }, "proxy joined");
    this.#pump.attach(addressOf("proxy", card.id), connection);
  }

  override onLeave(client: Client): void {
    const seat = this.seatOf(client);
    if (!seat) return;
    this.seats.delete(seat.card.id);
    this.#log.info({ proxy: seat.card.id }, "proxy left");
    seat.connection.onClose?.("left the room");
  }

  #isDisplaced(client: Client): boolean {
    return this.seats.has(client.userData) && !this.seatOf(client);
  }

  /** Nothing for a client whose proxy has since joined again. */
  protected seatOf(client: Client): Seat | undefined {
    const seat = this.seats.get(client.userData);
    return seat?.client === client ? seat : undefined;
  }
}
