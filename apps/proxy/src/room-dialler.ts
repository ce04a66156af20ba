import { Client, type Room } from "@colyseus/sdk";
import { type Connection, FRAME, FRAME_BACKLOG_BYTES, nameOf, type ProxyCard } from "@nearfield/driver";
import type { Address } from "@nearfield/protocol";

const JOIN_TIMEOUT_MS = 10_000;

export interface JoinedRoom {
  readonly room: Room;
  readonly socket: WebSocket;
  /** Carries the core's frames. */
  readonly connection: Connection;
}

/** Joins the Colyseus room of a server or of the match, once per call. */
export class RoomDialler {
  readonly #client: Client;
  readonly #card: ProxyCard;

  constructor(worldUrl: string, token: string, card: ProxyCard) {
    // As a header, since the SDK would put its own auth token in the URL.
    this.#client = new Client(worldUrl, { headers: { Authorization: `Bearer ${token}` } });
    this.#card = card;
  }

  async join(to: Address): Promise<JoinedRoom> {
    const room = await this.#joinInTime(nameOf(to));
    // The SDK's own reconnection corrupts frames sent meanwhile, and the core must hear of the gap anyway.
    room.reconnection.enabled = false;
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
    return { room, socket, connection };
  }

  /** The SDK waits for ever on a server that accepts and then says nothing. */
  #joinInTime(roomId: string): Promise<Room> {
    return new Promise((resolve, reject) => {
      let late = false;
      const timer = setTimeout(() => {
        late = true;
        reject(new Error(`${roomId} did not answer`));
      }, JOIN_TIMEOUT_MS);
      this.#client
        .joinById(roomId, this.#card)
        .then((room) => (late ? void room.leave(false) : resolve(room)), reject)
        .finally(() => clearTimeout(timer));
    });
  }
}
