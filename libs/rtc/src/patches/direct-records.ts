import type { RTCDtlsTransport } from "werift";
import type { Address } from "../addresses.ts";
import { APPLICATION_DATA, DTLS_1_2, type Keys, RECORD_HEADER_BYTES, RecordCipher } from "../record-cipher.ts";
import type { SharedPort } from "../shared-port.ts";

/** Private members of werift's DTLS socket and ICE agent. */
interface Session {
  readonly cipher: Keys;
  readonly dtls: { readonly epoch: number; nextRecordSequenceNumber(): number };
}

interface Agent {
  canSendApplicationData(): boolean;
  applicationDataPair(): { readonly remoteAddr: Address } | undefined;
}

/**
 * Carries application data between the socket and SCTP in one call, where werift passes it through six layers of
 * events and promises. It is made once werift has authenticated the peer, serves only the address that ICE has
 * selected, and draws on werift's own count of records, so no nonce is used twice.
 */
export class DirectRecords {
  readonly #port: SharedPort;
  readonly #agent: Agent;
  readonly #counter: Session["dtls"];
  readonly #cipher: RecordCipher;
  #host: string | undefined;
  #remotePort = 0;

  constructor(transport: RTCDtlsTransport, port: SharedPort) {
    const session = transport.dtls as unknown as Session;
    this.#port = port;
    this.#agent = transport.iceTransport.connection as unknown as Agent;
    this.#counter = session.dtls;
    this.#cipher = new RecordCipher(session.cipher);
  }

  forgetAddress(): void {
    this.#host = undefined;
  }

  isSelected([host, port]: Address): boolean {
    return this.#selectedHost() === host && this.#remotePort === port;
  }

  send(packet: Buffer): void {
    const host = this.#selectedHost();
    if (host === undefined) return;
    // Not a scratch buffer: the socket keeps it if the kernel has no space.
    const record = Buffer.allocUnsafe(packet.length + this.#cipher.overheadBytes);
    record[0] = APPLICATION_DATA;
    record.writeUInt16BE(DTLS_1_2, 1);
    record.writeUInt16BE(this.#counter.epoch, 3);
    record.writeUIntBE(this.#counter.nextRecordSequenceNumber(), 5, 6);
    record.writeUInt16BE(record.length - RECORD_HEADER_BYTES, 11);
    this.#cipher.seal(record, packet);
    this.#port.sendTo(record, host, this.#remotePort);
  }

  /** How long a packet the datagram claims to hold. Negative unless it is exactly one record of application data. */
  packetBytesIn(datagram: Buffer): number {
    const packetBytes = datagram.length - this.#cipher.overheadBytes;
    if (packetBytes < 0 || datagram[0] !== APPLICATION_DATA) return -1;
    return datagram.readUInt16BE(11) === datagram.length - RECORD_HEADER_BYTES ? packetBytes : -1;
  }

  /** Nothing for a forgery, which DTLS drops in silence. */
  open(record: Buffer): Buffer | undefined {
    try {
      return this.#cipher.open(record);
    } catch {
      return undefined;
    }
  }

  #selectedHost(): string | undefined {
    if (this.#host === undefined && this.#agent.canSendApplicationData()) {
      [this.#host, this.#remotePort] = this.#agent.applicationDataPair()?.remoteAddr ?? [undefined, 0];
    }
    return this.#host;
  }
}
