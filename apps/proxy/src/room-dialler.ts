import { Client, CloseCode, type Room } from "@colyseus/sdk";
import { FRAME, type ProxyCard, type RefusedProxy, refusalIn } from "@nearfield/control";
import type { Address } from "@nearfield/protocol";
import { type Connection, FRAME_BACKLOG_BYTES, nameOf } from "@nearfield/runtime";

const JOIN_TIMEOUT_MS = 10_000;

/** The world's own word on why this proxy gets no seat. */
export class SeatRefused extends Error {
  readonly reason: RefusedProxy["reason"];

  constructor(reason: RefusedProxy["reason"], message: string) {
    super(message.replace(/\p{C}/gu, " "));
    this.reason = reason;
  }
}

export interface JoinedRoom {
  readonly room: Room;
  readonly socket: WebSocket;
  /** Carries the core's frames. */
  readonly connection: Connection;
}

/** With this code the SDK reports the end at once, and does not wait for a server that may never answer. */
function hangUp(room: Room): void {
  room.connection.close(CloseCode.MAY_TRY_RECONNECT);
}

/** Joins the Colyseus room of a server or of the match, once per call, wherever it is held. */
export class RoomDialler {
  readonly #urlOf: (room: string) => string;
  readonly #token: string;
  readonly #card: ProxyCard;
  /** Each ends the last attempt on a room, or the connection that came of it. */
  readonly #cuts = new Map<Address, () => void>();

  constructor(urlOf: (room: string) => string, token: string, card: ProxyCard) {
    this.#urlOf = urlOf;
    this.#token = token;
    this.#card = card;
  }

  async join(to: Address): Promise<JoinedRoom> {
    // The last connection may still await an answer to its goodbye, and whatever times its silence would cut this one.
    this.cut(to);
    const room = await this.#joinInTime(to);
    const { ws: socket } = room.connection.transport as unknown as { ws: WebSocket };
    const connection: Connection = {
      send(bytes) {
        if (!room.connection.isOpen) return;
        if (socket.bufferedAmount < FRAME_BACKLOG_BYTES) {
          // The SDK reuses one buffer for every message, and Node's WebSocket copies it before `send` returns.
          room.sendBytes(FRAME, bytes);
        } else {
          socket.close();
          connection.onClose?.("the server reads too slowly");
        }
      },
      close: () => void room.leave(false),
    };
    room.onMessage(FRAME, (bytes: Uint8Array) => connection.onMessage?.(bytes));
    room.onLeave((code) => connection.onClose?.(`left the room with code ${code}`));
    this.#cuts.set(to, () => hangUp(room));
    return { room, socket, connection };
  }

  cut(to: Address): void {
    this.#cuts.get(to)?.();
    this.#cuts.delete(to);
  }

  /** The SDK waits for ever on a server that accepts and then says nothing. */
  #joinInTime(to: Address): Promise<Room> {
    const name = nameOf(to);
    const url = this.#urlOf(name);
    const attempt = new AbortController();
    const client = new Client(url, {
      // As a header, since the SDK would put its own auth token in the URL.
      headers: { Authorization: `Bearer ${this.#token}` },
      async fetchFn(input, init) {
        const response = await fetch(input, { ...init, redirect: "error", signal: attempt.signal });
        const reason = refusalIn(response);
        // The SDK's own error would not keep the reason.
        if (reason === "other-rules" || reason === "token-in-use") {
          attempt.abort(new SeatRefused(reason, await response.text()));
        }
        return response;
      },
      // The SDK leaves out ports 80 and 443, whatever the scheme.
      urlBuilder: (built) => Object.assign(built, { port: new URL(url).port }).href,
    });
    const timer = setTimeout(() => attempt.abort(new Error(`${name} did not answer`)), JOIN_TIMEOUT_MS).unref();
    this.#cuts.set(to, () => attempt.abort(new Error(`${name} has moved`)));
    return new Promise((resolve, reject) => {
      attempt.signal.onabort = () => reject(attempt.signal.reason);
      client
        .joinById(name, this.#card)
        .then((room) => {
          // The SDK's own reconnection corrupts frames sent meanwhile, and the core must hear of the gap anyway.
          room.reconnection.enabled = false;
          if (attempt.signal.aborted) void room.leave(false);
          else resolve(room);
        }, reject)
        .finally(() => clearTimeout(timer));
    });
  }
}
