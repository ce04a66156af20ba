import {
  decodeNotice,
  decodeRelayed,
  encodeNotice,
  encodeRelayed,
  type GroupSecret,
  NOTICE,
  NoticeToProxy,
  type NoticeToWorld,
  RELAYED,
  RELAYED_BACKLOG_BYTES,
  type Roll,
  type WorldLoad,
} from "@nearfield/control";
import { BUSY, type Connection, FRAME_BACKLOG_BYTES, type Logger } from "@nearfield/runtime";
import type { Locate } from "./locate.ts";
import type { Caller, PlayerAdmission } from "./player-admission.ts";
import type { JoinedRoom } from "./room-dialler.ts";

/** Lets the match room's refusal reach a banned player before its connection closes. */
const FAREWELL_MS = 1000;

/** For the notices that are not about a relayed player. */
export interface Listener {
  onRoll(roll: Roll): void;
  onGroupSecret(pass: GroupSecret): void;
  onLoad(load: WorldLoad): void;
  onUrl(withheld: string | undefined): void;
  onPlayer(key: string, inMatch: boolean): void;
}

/** Serves players who call the world in place of this proxy. It lasts as long as one connection to the match room. */
export class Relay {
  readonly #joined: JoinedRoom;
  readonly #admission: PlayerAdmission;
  readonly #locate: Locate;
  readonly #listener: Listener;
  /** By the world's number for each. */
  readonly #sockets = new Map<number, Connection>();

  constructor(joined: JoinedRoom, admission: PlayerAdmission, locate: Locate, log: Logger, listener: Listener) {
    this.#locate = locate;
    this.#listener = listener;
    this.#joined = joined;
    this.#admission = admission;
    joined.room.onMessage(NOTICE, (bytes: Uint8Array) => {
      const notice = decodeNotice(NoticeToProxy, bytes);
      if (notice) this.#hear(notice).catch((error: Error) => log.error({ err: error }, "relayed request failed"));
    });
    joined.room.onMessage(RELAYED, (bytes: Uint8Array) => {
      const relayed = decodeRelayed(bytes);
      if (relayed) this.#sockets.get(relayed.socket)?.onMessage?.(relayed.datagram);
    });
  }

  tell(notice: NoticeToWorld): void {
    this.#send(NOTICE, encodeNotice(notice), FRAME_BACKLOG_BYTES);
  }

  announce(session: number, address: Caller): void {
    if (address !== undefined) this.tell({ kind: "arrived", session, address });
  }

  /** The world has closed its ends already. */
  end(): void {
    for (const socket of this.#sockets.keys()) this.#lose(socket, "the relay is gone");
  }

  async #hear(notice: NoticeToProxy): Promise<void> {
    if (notice.kind === "ping") {
      this.tell({ kind: "reply", request: notice.request, status: await this.#admission.ping() });
    } else if (notice.kind === "offer") {
      const { address, ticket, sdp } = notice;
      const answer = await this.#admission.answer(address, ticket, sdp, await this.#locate(address));
      const detail = answer.status === 200 ? { sdp: answer.sdp } : { busy: answer.reason === BUSY.reason };
      this.tell({ kind: "reply", request: notice.request, status: answer.status, ...detail });
    } else if (notice.kind === "open") this.#open(notice.socket, notice.address, notice.ticket);
    else if (notice.kind === "close") this.#lose(notice.socket, "socket closed");
    else if (notice.kind === "roll") this.#listener.onRoll(notice.proxies);
    else if (notice.kind === "group") this.#listener.onGroupSecret(notice.pass);
    else if (notice.kind === "load") this.#listener.onLoad(notice);
    else if (notice.kind === "url") this.#listener.onUrl(notice.withheld);
    else if (notice.kind === "player") this.#listener.onPlayer(notice.key, notice.inMatch);
    else setTimeout(() => this.#admission.connected.get(notice.session)?.dismiss("banned"), FAREWELL_MS).unref();
  }

  #open(socket: number, address: Caller, ticket: string): void {
    this.#lose(socket, "replaced");
    const place = this.#admission.reserve(address, ticket, "relayed");
    if ("status" in place) {
      this.tell({ kind: "close", socket });
      return;
    }
    const connection: Connection = {
      send: (bytes) => this.#send(RELAYED, encodeRelayed(socket, bytes), RELAYED_BACKLOG_BYTES),
      close: (reason) => {
        if (this.#sockets.delete(socket)) this.tell({ kind: "close", socket, busy: reason === BUSY.reason });
      },
      onClose: place.release,
    };
    this.#sockets.set(socket, connection);
    place.wait((refusal) => (refusal ? connection.close(refusal.reason) : place.admit(connection)));
  }

  #lose(socket: number, reason: string): void {
    const connection = this.#sockets.get(socket);
    this.#sockets.delete(socket);
    connection?.onClose?.(reason);
  }

  #send(type: number, bytes: Uint8Array, backlogBytes: number): void {
    const { room, socket } = this.#joined;
    if (room.connection.isOpen && socket.bufferedAmount < backlogBytes) room.sendBytes(type, bytes);
  }
}
