import { type Client, CloseCode } from "@colyseus/core";
import {
  decodeNotice,
  decodeRelayed,
  encodeNotice,
  encodeRelayed,
  type GroupSecret,
  NOTICE,
  type NoticeToProxy,
  NoticeToWorld,
  RELAYED,
  RELAYED_BACKLOG_BYTES,
  type Roll,
  type WorldLoad,
} from "@nearfield/control";
import { allowing, BUSY, type Connection, sourceOf } from "@nearfield/runtime";
import type { WebSocket } from "ws";
import { CensusLog } from "./census-log.ts";
import type { SignedCard } from "./core-room.ts";

const REPLY_TIMEOUT_MS = 5000;
const MAX_REQUESTS = 256;
const MAX_SOCKETS = 1000;
const MAX_ADDRESSES = 100_000;

export type Question = { kind: "ping" } | { kind: "offer"; address: string; ticket: string; sdp: string };

export interface Reply {
  readonly status: number;
  readonly sdp?: string | undefined;
  readonly busy?: boolean | undefined;
}

/** All but frames and signals that passes between the world and one proxy, for the life of one connection. */
export class ProxyLine {
  readonly card: SignedCard;
  readonly census = new CensusLog();
  draining = false;
  /** As far as the proxy has said. */
  allows: (address: string) => boolean = () => true;
  readonly #client: Client;
  readonly #isInMatch: (key: string) => boolean;
  readonly #requests = new Map<number, (reply: Reply) => void>();
  readonly #sockets = new Map<number, Connection>();
  /** By session, as the proxy says. They serve only to dismiss its own clients. */
  readonly #sources = new Map<number, string>();
  readonly #dismissed = new Set<number>();
  #toldRoll = "";
  #toldLoad: WorldLoad | undefined;
  #toldWithheld: string | undefined;
  #lastSerial = 0;

  constructor(client: Client, card: SignedCard, isInMatch: (key: string) => boolean) {
    this.#client = client;
    this.#isInMatch = isInMatch;
    this.card = card;
  }

  get relayedSockets(): number {
    return this.#sockets.size;
  }

  get takesSockets(): boolean {
    return this.#sockets.size < MAX_SOCKETS && !this.#congested;
  }

  /** Whatever players cause is shed first, long before the backlog at which the proxy would be cut off. */
  get #congested(): boolean {
    return (this.#client.ref as WebSocket).bufferedAmount > RELAYED_BACKLOG_BYTES;
  }

  /** Says nothing if the proxy knows it already. */
  tellRoll(proxies: Roll): void {
    const roll = JSON.stringify(proxies);
    if (roll !== this.#toldRoll) this.#notify({ kind: "roll", proxies });
    this.#toldRoll = roll;
  }

  /** Says nothing if the proxy knows it already. */
  tellLoad(load: WorldLoad): void {
    if (this.#toldLoad?.vacancies === load.vacancies && this.#toldLoad.overloaded === load.overloaded) return;
    this.#notify({ kind: "load", ...load });
    this.#toldLoad = load;
  }

  /** Gives whether this was news to the proxy. */
  tellUrlWithheld(withheld: string | undefined): boolean {
    if (withheld === this.#toldWithheld) return false;
    this.#notify({ kind: "url", withheld });
    this.#toldWithheld = withheld;
    return true;
  }

  tellGroupSecret(pass: GroupSecret): void {
    this.#notify({ kind: "group", pass });
  }

  /** Spectators included, of whom the match room never hears. */
  dismissFrom(sources: ReadonlySet<string>): void {
    for (const [session, source] of this.#sources) {
      if (!sources.has(source) || this.#dismissed.has(session)) continue;
      this.#dismissed.add(session);
      this.#notify({ kind: "dismiss", session });
    }
  }

  async ask(question: Question): Promise<Reply> {
    if (this.#requests.size >= MAX_REQUESTS || this.#congested) return { status: 503 };
    const request = this.#nextSerial();
    const { promise, resolve } = Promise.withResolvers<Reply>();
    const timer = setTimeout(resolve, REPLY_TIMEOUT_MS, { status: 504 });
    this.#requests.set(request, resolve);
    this.#notify({ ...question, request });
    const reply = await promise;
    clearTimeout(timer);
    this.#requests.delete(request);
    return reply;
  }

  /** Makes a player's connection to the world a client of the proxy. */
  carry(player: Connection, address: string | undefined, ticket: string): void {
    const socket = this.#nextSerial();
    this.#sockets.set(socket, player);
    this.#notify({ kind: "open", socket, address, ticket });
    player.onMessage = (datagram) => {
      if (this.#sockets.has(socket) && !this.#congested)
        this.#client.sendBytes(RELAYED, encodeRelayed(socket, datagram));
    };
    player.onClose = () => {
      if (this.#sockets.delete(socket)) this.#notify({ kind: "close", socket });
    };
  }

  handleNotice(bytes: Uint8Array): void {
    const notice = decodeNotice(NoticeToWorld, bytes);
    if (!notice || this.#sources.size > MAX_ADDRESSES) this.#client.leave(CloseCode.WITH_ERROR);
    else if (notice.kind === "reply") this.#requests.get(notice.request)?.(notice);
    else if (notice.kind === "close") this.#close(notice.socket, notice.busy);
    else if (notice.kind === "lookup") this.#lookUp(notice.key);
    else if (notice.kind === "allow") this.allows = allowing(notice.ranges);
    else if (notice.kind === "drain") this.draining = true;
    else if (notice.kind === "arrived") this.#sources.set(notice.session, sourceOf(notice.address));
    else if (notice.kind === "census") this.census.hear(notice.census);
    else for (const sessions of [this.#sources, this.#dismissed]) sessions.delete(notice.session);
  }

  handleRelayed(bytes: Uint8Array): void {
    const relayed = decodeRelayed(bytes);
    if (relayed) this.#sockets.get(relayed.socket)?.send(relayed.datagram);
    else this.#client.leave(CloseCode.WITH_ERROR);
  }

  end(): void {
    for (const answer of this.#requests.values()) answer({ status: 502 });
    for (const socket of this.#sockets.keys()) this.#close(socket);
  }

  #lookUp(key: string): void {
    if (!this.#congested) this.#notify({ kind: "player", key, inMatch: this.#isInMatch(key) });
  }

  #close(socket: number, busy = false): void {
    const player = this.#sockets.get(socket);
    this.#sockets.delete(socket);
    player?.close(busy ? BUSY.reason : "closed by the proxy");
  }

  #nextSerial(): number {
    this.#lastSerial = (this.#lastSerial + 1) >>> 0;
    return this.#lastSerial;
  }

  #notify(notice: NoticeToProxy): void {
    this.#client.sendBytes(NOTICE, encodeNotice(notice));
  }
}
