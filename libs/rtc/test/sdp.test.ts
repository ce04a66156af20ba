import { expect, test } from "vitest";
import { MAX_SDP_BYTES, SdpError } from "../src/index.ts";
import { readSdp } from "../src/sdp.ts";
import { seeded } from "./rig/seeded.ts";
import { listen } from "./rig/sockets.ts";

/** In the shape of a browser's trickle offer. */
const OFFER = [
  "v=0",
  "o=- 4611731400430051336 2 IN IP4 127.0.0.1",
  "s=-",
  "t=0 0",
  "a=group:BUNDLE data",
  "a=msid-semantic: WMS",
  "m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
  "c=IN IP4 0.0.0.0",
  "a=ice-ufrag:Ab+/",
  "a=ice-pwd:abcdefghijklmnopqrstuvwx",
  "a=ice-options:trickle",
  `a=fingerprint:sha-256 ${Array(32).fill("A1").join(":")}`,
  "a=setup:actpass",
  "a=mid:data",
  "a=sctp-port:5000",
  "a=max-message-size:262144",
  "",
].join("\r\n");

test("a browser's offer gets a lite answer with the one loopback candidate", async () => {
  const endpoint = await listen();
  const { sdp } = await endpoint.answer(OFFER);
  expect(readSdp(sdp)).toMatchObject({ lite: true, mid: "data", candidates: [["127.0.0.1", endpoint.port]] });
});

test("only UDP candidates with an IP address and a port are read", () => {
  const candidates = [
    "udp 1 cafe.local 9",
    "udp 1 dead.beef 9",
    "tcp 1 127.0.0.1 9",
    "udp 1 127.0.0.1 0",
    "UDP 1 ::1 7",
  ];
  const sdp = OFFER + candidates.map((candidate) => `a=candidate:1 1 ${candidate} typ host\r\n`).join("");
  expect(readSdp(sdp).candidates).toEqual([["::1", 7]]);
});

test.for<[string, unknown]>([
  ["not text", { sdp: OFFER }],
  ["longer than", OFFER + "x".repeat(MAX_SDP_BYTES)],
  ["data channel and nothing else", ""],
  ["data channel and nothing else", `${OFFER}m=audio 9 UDP/TLS/RTP/SAVPF 0\r\n`],
  ["no valid fingerprint", OFFER.replace("A1:", "")],
  ["no valid ice-pwd", OFFER.replace("abcdefgh", "")],
  ["no valid sctp-port", OFFER.replace("5000", "70000")],
  ["full ICE", `${OFFER}a=ice-lite\r\n`],
])("an offer is refused with its cause: %s", async ([cause, sdp]) => {
  const answering = (await listen()).answer(sdp as string);
  await expect(answering).rejects.toThrow(SdpError);
  await expect(answering).rejects.toThrow(cause);
});

test("a damaged offer is either answered or refused", async () => {
  const random = seeded("sdp");
  const endpoint = await listen();
  const outcomes = new Set<string>();
  for (let i = 0; i < 200; i++) {
    const at = random.below(OFFER.length);
    const sdp =
      OFFER.slice(0, at) + random.bytes(random.below(4)).toString("latin1") + OFFER.slice(at + random.below(9));
    try {
      (await endpoint.answer(sdp)).channel.close();
      outcomes.add("answered");
    } catch (error) {
      outcomes.add((error as Error).name);
    }
  }
  expect(outcomes).toEqual(new Set(["answered", "SdpError"]));
});
