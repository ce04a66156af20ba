/**
 * A multicast datagram, sealed with AES-256-GCM. Its header is the nonce, so the tag covers that too.
 *
 *   key id (3) | proxy (1) | term (3) | count (5) | ciphertext | tag (16)
 *
 * Under one key, a proxy's term and count together only rise, even when it starts again.
 */
import { createCipheriv, createDecipheriv, createHash, createSecretKey, type KeyObject } from "node:crypto";
import type { GroupSecret } from "@nearfield/control";
import { DATAGRAM_LIMIT_BYTES } from "@nearfield/runtime";

const CIPHER = "aes-256-gcm";
const AT = { proxy: 3, term: 4, count: 7, text: 12 };
const TAG_BYTES = 16;

export type Opened = Buffer | "own" | "malformed" | "other_key" | "replayed" | "forged";

export class GroupSeal {
  readonly #key: KeyObject;
  readonly #header = Buffer.alloc(AT.text);
  /** The header of the newest good datagram from each proxy. */
  readonly #newest = new Map<number, Buffer>();
  #count = 0;

  constructor(proxy: number, { key, term }: GroupSecret) {
    this.#key = createSecretKey(key, "hex");
    createHash("sha256").update(key).digest().copy(this.#header, 0, 0, AT.proxy);
    this.#header.writeUInt8(proxy, AT.proxy);
    this.#header.writeUIntBE(term, AT.term, AT.count - AT.term);
  }

  seal(bytes: Uint8Array): Buffer {
    const header = this.#header;
    header.writeUIntBE(this.#count++, AT.count, AT.text - AT.count);
    const cipher = createCipheriv(CIPHER, this.#key, header);
    return Buffer.concat([header, cipher.update(bytes), cipher.final(), cipher.getAuthTag()]);
  }

  /** The cheap checks come first. One that was overtaken counts as replayed, and unicast fills its gap. */
  open(datagram: Buffer): Opened {
    if (datagram.length <= AT.text + TAG_BYTES || datagram.length > DATAGRAM_LIMIT_BYTES) return "malformed";
    if (datagram.compare(this.#header, 0, AT.proxy, 0, AT.proxy) !== 0) return "other_key";
    const header = datagram.subarray(0, AT.text);
    const proxy = header.readUInt8(AT.proxy);
    if (proxy === this.#header[AT.proxy]) return "own";
    const newest = this.#newest.get(proxy);
    if (newest && header.compare(newest) <= 0) return "replayed";
    const decipher = createDecipheriv(CIPHER, this.#key, header, { authTagLength: TAG_BYTES });
    const bytes = decipher.setAuthTag(datagram.subarray(-TAG_BYTES)).update(datagram.subarray(AT.text, -TAG_BYTES));
    try {
      decipher.final();
    } catch {
      return "forged";
    }
    this.#newest.set(proxy, header);
    return bytes;
  }
}
