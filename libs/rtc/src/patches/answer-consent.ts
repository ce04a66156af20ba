/**
 * A consent check (RFC 7675) is a STUN binding request that ends, as its answer does, with these (RFC 8489 §14):
 *
 *   u16 0x0008, u16 20, HMAC-SHA1 of all before it, taken as if the message ended here
 *   u16 0x8028, u16 4, CRC32 of all before it, XORed with "STUN"
 */
import { createHmac, timingSafeEqual } from "node:crypto";
import { crc32 } from "werift";

const HEADER_BYTES = 20;
const BINDING_REQUEST = 0x0001;
const INTEGRITY = 0x0008_0014;
const FINGERPRINT = 0x8028_0004;
const FINGERPRINT_MASK = 0x5354_554e;
const FINGERPRINT_BYTES = 8;
const ENDING_BYTES = 24 + FINGERPRINT_BYTES;
const TRANSACTION_AT = 8;

/** Its address is masked with a constant, where an IPv6 one is masked with the transaction too. */
const IPV4_ANSWER_BYTES = HEADER_BYTES + 12 + ENDING_BYTES;
const BINDING_SUCCESS = 0x0101;

export function isReusableAnswer(datagram: Buffer): boolean {
  return datagram.length === IPV4_ANSWER_BYTES && isSignedForm(datagram, BINDING_SUCCESS);
}

/**
 * Signs werift's last answer to an address afresh, for a new check from there. A browser checks every 2.5 s, and
 * werift spends as much on one check as on ten messages. Nothing for a request that is not correctly signed.
 */
export function answerConsent(request: Buffer, lastAnswer: Buffer, password: string): Buffer | undefined {
  if (!isSignedForm(request, BINDING_REQUEST)) return undefined;
  const expected = sign(Buffer.from(request), password);
  if (!timingSafeEqual(expected, request)) return undefined;
  const answer = Buffer.from(lastAnswer);
  request.copy(answer, TRANSACTION_AT, TRANSACTION_AT, HEADER_BYTES);
  return sign(answer, password);
}

function isSignedForm(message: Buffer, type: number): boolean {
  return (
    message.length >= HEADER_BYTES + ENDING_BYTES &&
    message.readUInt16BE(0) === type &&
    message.readUInt32BE(message.length - ENDING_BYTES) === INTEGRITY &&
    message.readUInt32BE(message.length - FINGERPRINT_BYTES) === FINGERPRINT
  );
}

function sign(message: Buffer, password: string): Buffer {
  const integrityAt = message.length - ENDING_BYTES;
  const fingerprintAt = message.length - FINGERPRINT_BYTES;
  message.writeUInt16BE(fingerprintAt - HEADER_BYTES, 2);
  message.set(createHmac("sha1", password).update(message.subarray(0, integrityAt)).digest(), integrityAt + 4);
  message.writeUInt16BE(message.length - HEADER_BYTES, 2);
  message.writeInt32BE(crc32(message.subarray(0, fingerprintAt)) ^ FINGERPRINT_MASK, fingerprintAt + 4);
  return message;
}
