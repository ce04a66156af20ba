/**
 * A DTLS 1.2 record of application data (RFC 6347 §4.1), under the keys that werift agreed.
 *
 *   u8   23
 *   u16  version
 *   u16  epoch
 *   u48  sequence number
 *   u16  length of the rest
 *   ...  an explicit nonce (AES-GCM only), the ciphertext, a 16-byte tag
 */
import { CipherSuite } from "werift";

const CHACHA = CipherSuite.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256_52393;

/** ChaCha20 takes 8 bytes less per packet. AES-GCM is the one that every peer must have. */
export const CIPHER_SUITES = [CHACHA, CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256_49195];

export const RECORD_HEADER_BYTES = 13;
export const APPLICATION_DATA = 23;
export const DTLS_1_2 = 0xfefd;

const TAG_BYTES = 16;

interface Header {
  readonly type: number;
  readonly version: number;
  readonly epoch: number;
  readonly sequenceNumber: number;
}

/** werift's keys and cipher for one session. */
export interface Keys {
  readonly sessionType: number;
  readonly cipher: {
    readonly nonceExplicitLength: number;
    encrypt(sessionType: number, plaintext: Buffer, header: Header): Buffer;
    decrypt(sessionType: number, body: Buffer, header: Header): Buffer;
  };
}

/** The encrypting is all werift's. */
export class RecordCipher {
  /** How much longer a record is than its plaintext. */
  readonly overheadBytes: number;
  readonly #keys: Keys;

  constructor(keys: Keys) {
    this.#keys = keys;
    this.overheadBytes = RECORD_HEADER_BYTES + keys.cipher.nonceExplicitLength + TAG_BYTES;
  }

  /** Fills in a record whose header is written. */
  seal(record: Buffer, plaintext: Buffer): void {
    const { cipher, sessionType } = this.#keys;
    record.set(cipher.encrypt(sessionType, plaintext, headerOf(record)), RECORD_HEADER_BYTES);
  }

  /** Throws unless the record is authentic. */
  open(record: Buffer): Buffer {
    const { cipher, sessionType } = this.#keys;
    return cipher.decrypt(sessionType, record.subarray(RECORD_HEADER_BYTES), headerOf(record));
  }
}

function headerOf(record: Buffer): Header {
  return {
    type: record.readUInt8(0),
    version: record.readUInt16BE(1),
    epoch: record.readUInt16BE(3),
    sequenceNumber: record.readUIntBE(5, 6),
  };
}
