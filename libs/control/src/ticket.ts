/**
 * A ticket lets one player's key call one proxy for a few minutes.
 *
 *   PROXY.KEY.EXPIRY.SIGNATURE   an id, 43 characters, seconds since 1970, Ed25519 over the first three
 *
 * It is not a JWT because the match room checks it synchronously, and because it must fit in a client's first packet.
 */
import { createPublicKey, type KeyObject, sign, verify } from "node:crypto";

/** The last character of a signature holds two bits, so that each ticket has one spelling. */
const SHAPE = /^((\d{1,2})\.([\w-]{43})\.(\d{1,11}))\.([\w-]{85}[AQgw])$/;

export interface Ticket {
  readonly proxy: number;
  readonly key: string;
  readonly expiresS: number;
}

/** The same key signs tokens, none of which starts like this. */
function signedPartOf(claims: string): Buffer {
  return Buffer.from(`ticket ${claims}`);
}

export function signTicket({ proxy, key, expiresS }: Ticket, privateKey: KeyObject): string {
  const claims = `${proxy}.${key}.${expiresS}`;
  return `${claims}.${sign(null, signedPartOf(claims), privateKey).toString("base64url")}`;
}

/** Nothing for a ticket that this key did not sign. One that it did may have expired. */
export function readTicket(text: string, publicKey: KeyObject): Ticket | undefined {
  const [, claims, proxy, key = "", expiresS, signature = ""] = SHAPE.exec(text) ?? [];
  if (!claims || !verify(null, signedPartOf(claims), publicKey, Buffer.from(signature, "base64url"))) return undefined;
  return { proxy: Number(proxy), key, expiresS: Number(expiresS) };
}

/** Of a ticket that has been checked. */
export function keyInTicket(text: string): string {
  return SHAPE.exec(text)?.[3] ?? "";
}

/** What a proxy asks of every caller. `ticketKey` is the public key from its enrolment. */
export function ticketCheck(ticketKey: string, proxy: number): (text: string) => boolean {
  const publicKey = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: ticketKey } });
  return (text) => {
    const ticket = readTicket(text, publicKey);
    return ticket?.proxy === proxy && ticket.expiresS * 1000 > Date.now();
  };
}
