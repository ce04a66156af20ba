/** Whatever another party sends, a decoder gives a value of the right shape or nothing, and never throws. */
import { generateKeyPairSync } from "node:crypto";
import { DATAGRAM_LIMIT_BYTES, sourceOf } from "@nearfield/runtime";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeNotice, encodeNotice, NoticeToProxy, NoticeToWorld } from "../src/notices.ts";
import { decodeRelayed, encodeRelayed } from "../src/relayed.ts";
import { decodeSignal, encodeSignal, SDP_LIMIT_BYTES } from "../src/rooms.ts";
import { readTicket, signTicket, type Ticket } from "../src/ticket.ts";
import { ticketOf } from "../src/ticket-handshake.ts";
import { SOCKET_PROTOCOL } from "../src/ticket-request.ts";

const RUNS = { seed: 1, numRuns: 400 };
const serial = fc.nat(0xffff_ffff);
const address = fc.oneof(fc.ipV4(), fc.ipV6());
const text = fc.string({ unit: "binary" });
const kind = (name: string, fields: object = {}) => fc.record({ kind: fc.constant(name), ...fields });

const JSON_DECODERS = {
  "a notice to a proxy": {
    decode: (bytes: Uint8Array) => decodeNotice(NoticeToProxy, bytes),
    encode: encodeNotice,
    valid: fc.oneof(
      kind("ping", { request: serial }),
      kind("offer", { request: serial, address, ticket: text, sdp: text }),
      kind("open", { socket: serial, address, ticket: text }),
      kind("close", { socket: serial }),
      kind("dismiss", { session: serial }),
      kind("roll", { proxies: fc.array(fc.record({ id: fc.nat(31), serial: fc.uuid() })) }),
    ),
  },
  "a notice to the world": {
    decode: (bytes: Uint8Array) => decodeNotice(NoticeToWorld, bytes),
    encode: encodeNotice,
    valid: fc.oneof(
      kind("reply", { request: serial, status: fc.constantFrom(200, 204, 400, 401, 403, 503), sdp: text }),
      kind("close", { socket: serial }),
      kind("drain"),
      kind("arrived", { session: serial, address }),
      kind("left", { session: serial }),
      kind("census"),
    ),
  },
  "a signal": {
    decode: decodeSignal,
    encode: encodeSignal,
    valid: fc.record({ kind: fc.constantFrom("offer", "answer"), peer: fc.nat(31), attempt: serial, sdp: text }),
  },
};

/** One byte replaced, and perhaps the end cut off. */
function damaged(bytes: fc.Arbitrary<Uint8Array>): fc.Arbitrary<Uint8Array> {
  return fc.tuple(bytes, fc.nat(), fc.nat(255), fc.option(fc.nat(), { freq: 2 })).map(([whole, place, byte, end]) => {
    return Uint8Array.from(whole)
      .with(place % whole.length, byte)
      .subarray(0, end === null ? undefined : end % whole.length);
  });
}

for (const [name, { decode, encode, valid }] of Object.entries(JSON_DECODERS)) {
  test(`${name} comes back as it was sent`, () => {
    fc.assert(
      fc.property(valid, (value) => void expect(decode(encode(value))).toEqual(value)),
      RUNS,
    );
  });

  test(`${name} with damaged bytes is refused, or is one that could have been sent`, () => {
    const check = (bytes: Uint8Array) => {
      const value = decode(bytes);
      if (value) expect(decode(encode(value))).toEqual(value);
    };
    fc.assert(fc.property(fc.oneof(fc.uint8Array(), damaged(valid.map(encode))), check), RUNS);
  });

  test(`${name} with a field of another type, or out of bounds, is refused`, () => {
    const wrong = fc.constantFrom(null, true, {}, [[]], 0.5, 1e300, "x".repeat(SDP_LIMIT_BYTES + 1));
    const check = (value: object, place: number, other: unknown) => {
      const fields = Object.keys(value);
      expect(decode(encode({ ...value, [fields[place % fields.length]]: other }))).toBeUndefined();
    };
    fc.assert(fc.property(valid, fc.nat(), wrong, check), RUNS);
  });
}

test("a census of any shape costs its proxy nothing", () => {
  const check = (census: unknown) => {
    const notice = decodeNotice(NoticeToWorld, encodeNotice({ kind: "census", census }));
    expect(notice).toEqual({ kind: "census" });
  };
  fc.assert(fc.property(fc.jsonValue(), check), RUNS);
});

test("bytes are a relayed datagram exactly when their length allows, wherever they lie in their buffer", () => {
  const length = fc.oneof(fc.nat(8), fc.integer({ min: 1198, max: 1210 }));
  const check = (size: number, offset: number, seed: number) => {
    const bytes = Uint8Array.from({ length: offset + size }, (_, place) => seed * place + 1).subarray(offset);
    const relayed = decodeRelayed(bytes);
    expect(relayed !== undefined).toBe(size >= 4 && size <= 4 + DATAGRAM_LIMIT_BYTES);
    if (relayed) expect(Buffer.from(bytes).equals(encodeRelayed(relayed.socket, relayed.datagram))).toBe(true);
  };
  fc.assert(fc.property(length, fc.nat(9), fc.nat(255), check), RUNS);
});

const { privateKey, publicKey } = generateKeyPairSync("ed25519");
const ticket = fc.record({ proxy: fc.nat(31), key: fc.stringMatching(/^[\w-]{43}$/), expiresS: serial });

test("a ticket reads as it was signed, and any other text as nothing", () => {
  const check = (claims: Ticket, place: number, other: string, junk: string) => {
    const signed = signTicket(claims, privateKey);
    const altered = [...signed].with(place % signed.length, other).join("");
    expect(readTicket(signed, publicKey)).toEqual(claims);
    for (const forged of [altered, junk, signed + junk].filter((forged) => forged !== signed)) {
      expect(readTicket(forged, publicKey)).toBeUndefined();
    }
  };
  fc.assert(fc.property(ticket, fc.nat(), fc.stringMatching(/^[\w.-]{0,2}$/), text, check), RUNS);
});

test("a WebSocket's ticket is the second of its subprotocols, or empty", () => {
  const check = (header: string) => {
    const read = ticketOf({ headers: { "sec-websocket-protocol": header } });
    expect(read.length).toBeLessThan(256);
    expect(read === "" || (header.includes(SOCKET_PROTOCOL) && header.includes(read))).toBe(true);
  };
  const parts = fc.array(fc.oneof(fc.constant(SOCKET_PROTOCOL), text, fc.constant("x".repeat(256))));
  fc.assert(fc.property(parts.map(String), check), RUNS);
  expect(ticketOf({ headers: { "sec-websocket-protocol": "nearfield, a.b" } })).toBe("a.b");
});

test("any text given as an address has a source", () => {
  const check = (given: string) => void expect(sourceOf(given)).toMatch(/^([\d.]+|[\da-f:]+\/64)$/);
  const zoned = fc.tuple(address, text).map((parts) => parts.join("%"));
  fc.assert(fc.property(fc.oneof(address, fc.ipV4Extended(), zoned, text), check), RUNS);
});
