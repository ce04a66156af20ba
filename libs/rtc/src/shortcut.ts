import type { RTCDtlsTransport } from "werift";
import type { Address } from "./addresses.ts";
import { type Association, PACKET_HEADER_BYTES } from "./association.ts";
import { answerConsent } from "./patches/answer-consent.ts";
import type { HeldAck } from "./patches/bundle-acks.ts";
import { DirectData } from "./patches/direct-data.ts";
import { DirectRecords } from "./patches/direct-records.ts";
import { SACK_BYTES } from "./plain-packet.ts";
import type { Route, SharedPort } from "./shared-port.ts";

/** With this many chunks in flight a SACK is read at once. So many full ones fit in the window. */
const MAX_CHUNKS_BEFORE_READING = 32;
const SENT = Promise.resolve();

export interface ShortcutParts {
  readonly dtls: RTCDtlsTransport;
  readonly sctp: Association;
  readonly ack: HeldAck;
  readonly port: SharedPort;
  readonly route: Route;
  readonly deliver: (message: Uint8Array) => void;
  /** Called for each record or check that proves to be the peer's. */
  readonly heard: () => void;
}

/**
 * The short way through werift, between an open channel and the address that ICE has selected.
 *
 * Most of what a browser sends is bare SACKs, one for every two packets, and each says all that those before it did.
 * So the newest is kept, known by its length, and is decrypted only if the chunks in flight would otherwise time out.
 * To replace one is no more than to lose it. A HEARTBEAT of that length would be lost too, but only an idle peer sends
 * one, and a link is never idle.
 */
export class Shortcut {
  readonly data: DirectData;
  readonly #records: DirectRecords;
  readonly #parts: ShortcutParts;
  readonly #sctp: Association;
  readonly #stockSend: Association["transport"]["send"];
  #unreadSack: Buffer | undefined;

  constructor(parts: ShortcutParts) {
    const { dtls, sctp, ack, port, route, deliver } = parts;
    const records = new DirectRecords(dtls, port);
    this.data = new DirectData(sctp, ack, deliver);
    this.#records = records;
    this.#parts = parts;
    this.#sctp = sctp;
    this.#stockSend = sctp.transport.send;
    sctp.transport.send = (packet) => {
      records.send(packet);
      return SENT;
    };
    route.onSend = () => records.forgetAddress();
    const expire = sctp.timer3Expired;
    sctp.timer3Expired = () => {
      const { lastSackedTsn } = sctp;
      if (this.#unreadSack) this.#read(this.#unreadSack);
      this.#unreadSack = undefined;
      if (sctp.lastSackedTsn === lastSackedTsn) expire();
      else sctp.timer3Handle?.refresh();
    };
  }

  /** False for a datagram that is werift's to handle. */
  receive(datagram: Buffer, from: Address): boolean {
    if (!this.#records.isSelected(from)) return false;
    const packetBytes = this.#records.packetBytesIn(datagram);
    if (packetBytes < 0) return this.#answerCheck(datagram, from);
    if (packetBytes === PACKET_HEADER_BYTES + SACK_BYTES && this.sackMayWait()) this.#unreadSack = datagram;
    else this.#read(datagram);
    return true;
  }

  /** Before every datagram that werift is given, since any of them may make ICE select another address. */
  forgetAddress(): void {
    this.#records.forgetAddress();
  }

  sackMayWait(): boolean {
    const inFlight = this.#sctp.sentQueue.length;
    return inFlight > 0 && inFlight < MAX_CHUNKS_BEFORE_READING && this.data.calm;
  }

  /** Leaves the goodbye to werift, which knows when the socket may no longer be used. */
  close(): void {
    this.#sctp.transport.send = this.#stockSend;
  }

  #read(record: Buffer): void {
    const packet = this.#records.open(record);
    if (!packet) return;
    this.#parts.heard();
    if (!this.data.receive(packet)) void this.#sctp.handleData(packet);
  }

  #answerCheck(request: Buffer, from: Address): boolean {
    const { port, route, heard } = this.#parts;
    const answer = answerConsent(request, from, route.password);
    if (!answer) return false;
    heard();
    port.sendTo(answer, ...from);
    return true;
  }
}
