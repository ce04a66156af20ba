import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { GroupSeal } from "../src/group-seal.ts";

const key = randomBytes(32).toString("hex");
const TEXT = Buffer.from("a piece of the world");
const pair = () => [new GroupSeal(0, { key, term: 1 }), new GroupSeal(1, { key, term: 2 })];

test("a datagram hides its text, and opens once for each other holder of the key", () => {
  const [sender, receiver] = pair();
  const [first, second] = [sender.seal(TEXT), sender.seal(TEXT)];
  expect(first.includes(TEXT)).toBe(false);
  expect(first.subarray(12, -16)).not.toEqual(second.subarray(12, -16));
  const heard = [first, first, second, first].map((datagram) => receiver.open(datagram));
  expect(heard).toEqual([TEXT, "replayed", TEXT, "replayed"]);
  expect(sender.open(second)).toBe("own");
});

test("no change of one bit, and no cut, gets through or spoils the true datagram", () => {
  const [sender, receiver] = pair();
  const datagram = sender.seal(TEXT);
  for (let bit = 0; bit < 8 * datagram.length; bit++) {
    const changed = Buffer.from(datagram);
    changed[bit >> 3] ^= 1 << (bit & 7);
    expect(receiver.open(changed)).toBeTypeOf("string");
    expect(receiver.open(datagram.subarray(0, bit >> 3))).toBeTypeOf("string");
  }
  expect(receiver.open(datagram)).toEqual(TEXT);
});

test("a proxy that starts again is heard, and what it sent before is not", () => {
  const [before, receiver] = pair();
  const old = [before.seal(TEXT), before.seal(TEXT), before.seal(TEXT)];
  expect(receiver.open(old[1])).toEqual(TEXT);
  expect(receiver.open(new GroupSeal(0, { key, term: 3 }).seal(TEXT))).toEqual(TEXT);
  expect(receiver.open(old[2])).toBe("replayed");
});

test("another key opens nothing, even under this key's id", () => {
  const [sender, receiver] = pair();
  const datagram = new GroupSeal(0, { key: randomBytes(32).toString("hex"), term: 1 }).seal(TEXT);
  expect(receiver.open(datagram)).toBe("other_key");
  sender.seal(TEXT).copy(datagram, 0, 0, 3);
  expect(receiver.open(datagram)).toBe("forged");
});
