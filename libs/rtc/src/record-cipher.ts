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
import { Scratch } from "./scratch.ts";
import { type Sodium, sodium } from "./sodium.ts";

const CHACHA = CipherSuite.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256_52393;

/** ChaCha20 takes 8 bytes less per packet. AES-GCM is the one that every peer must have. */
export const CIPHER_SUITES = [CHACHA, CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256_49195];

export const RECORD_HEADER_BYTES = 13;
export const APPLICATION_DATA = 23;
export const DTLS_1_2 = 0xfefd;

const TAG_BYTES = 16;
const CLIENT = 1;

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
    readonly id: number;
    readonly nonceExplicitLength: number;
    readonly clientWriteKey: Buffer;
    readonly serverWriteKey: Buffer;
    readonly clientNonce: Buffer;
    readonly serverNonce: Buffer;
    encrypt(sessionType: number, plaintext: Buffer, header: Header): Buffer;
    decrypt(sessionType: number, body: Buffer, header: Header): Buffer;
  };
}

export interface RecordCipher {
  /** How much longer a record is than its plaintext. */
  readonly overheadBytes: number;
  /** Fills in a record whose header is written. */
  seal(record: Buffer, plaintext: Buffer): void;
  /** Throws unless the record is authentic. The result lasts until the next call. */
  open(record: Buffer): Buffer;
}

export function cipherFor(keys: Keys): RecordCipher {
  return sodium && keys.cipher.id === CHACHA ? new SodiumCipher(sodium, keys) : new WeriftCipher(keys);
}

class WeriftCipher implements RecordCipher {
  readonly overheadBytes: number;
  readonly #keys: Keys;

  constructor(keys: Keys) {
    this.#keys = keys;
    this.overheadBytes = RECORD_HEADER_BYTES + keys.cipher.nonceExplicitLength + TAG_BYTES;
  }

  seal(record: Buffer, plaintext: Buffer): void {
    const { cipher, sessionType } = this.#keys;
    record.set(cipher.encrypt(sessionType, plaintext, headerOf(record)), RECORD_HEADER_BYTES);
  }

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

const nonce = Buffer.alloc(12);
const additionalData = Buffer.alloc(13);
const opened = new Scratch();

/** Node builds and frees an OpenSSL context for each record, at eight times the cost of libsodium's one call. */
class SodiumCipher implements RecordCipher {
  readonly overheadBytes = RECORD_HEADER_BYTES + TAG_BYTES;
  readonly #sodium: Sodium;
  readonly #writeKey: Buffer;
  readonly #writeIv: Buffer;
  readonly #readKey: Buffer;
  readonly #readIv: Buffer;

  constructor(library: Sodium, { cipher, sessionType }: Keys) {
    const client = [cipher.clientWriteKey, cipher.clientNonce] as const;
    const server = [cipher.serverWriteKey, cipher.serverNonce] as const;
    this.#sodium = library;
    [this.#writeKey, this.#writeIv] = sessionType === CLIENT ? client : server;
    [this.#readKey, this.#readIv] = sessionType === CLIENT ? server : client;
  }

  seal(record: Buffer, plaintext: Buffer): void {
    prepare(record, this.#writeIv, plaintext.length);
    const body = record.subarray(RECORD_HEADER_BYTES);
    this.#sodium.crypto_aead_chacha20poly1305_ietf_encrypt(
      body,
      plaintext,
      additionalData,
      null,
      nonce,
      this.#writeKey,
    );
  }

  open(record: Buffer): Buffer {
    const plaintext = opened.take(record.length - this.overheadBytes);
    prepare(record, this.#readIv, plaintext.length);
    const body = record.subarray(RECORD_HEADER_BYTES);
    this.#sodium.crypto_aead_chacha20poly1305_ietf_decrypt(plaintext, null, body, additionalData, nonce, this.#readKey);
    return plaintext;
  }
}

/** Sets a record's nonce (RFC 7905 §2) and additional data (RFC 5246 §6.2.3.3). */
function prepare(record: Buffer, iv: Buffer, plaintextBytes: number): void {
  for (let at = 0; at < 4; at++) nonce[at] = iv[at] as number;
  for (let at = 0; at < 8; at++) {
    const numberByte = record[3 + at] as number;
    nonce[4 + at] = (iv[4 + at] as number) ^ numberByte;
    additionalData[at] = numberByte;
  }
  for (let at = 0; at < 3; at++) additionalData[8 + at] = record[at] as number;
  additionalData.writeUInt16BE(plaintextBytes, 11);
}
