import { AddressGuard, createLog } from "@nearfield/runtime";
import { expect, onTestFinished, test, vi } from "vitest";
import { JoinQueue } from "../src/join-queue.ts";
import { PlayerAdmission } from "../src/player-admission.ts";
import { DEFAULT_LIMITS } from "../src/settings.ts";
import { Tally } from "../src/tally.ts";

const log = createLog("test", "silent");

function admissionWith(answered: (offer: string) => void, queue = new JoinQueue(() => {}, log)): PlayerAdmission {
  return new PlayerAdmission({
    endpoint: {
      async answer(offer: string) {
        answered(offer);
        return { sdp: "answer", channel: {} };
      },
    },
    guard: new AddressGuard({ ...DEFAULT_LIMITS, connectionsPerAddress: 1 }),
    queue,
    maxClients: 10,
    tally: new Tally(),
    log,
    isGoodTicket: (ticket) => ticket === "good",
  });
}

test("a bad ticket costs no handshake, and keeps none of its address's places", async () => {
  const offers: string[] = [];
  const admission = admissionWith((offer) => offers.push(offer));
  expect(await admission.answer("192.0.2.1", "bad", "first")).toMatchObject({ status: 401 });
  expect(admission.reserve("192.0.2.1", "bad", "websocket")).toMatchObject({ status: 401 });
  expect(admission.reserve(undefined, "bad", "relayed")).toMatchObject({ status: 401 });
  expect(await admission.answer("192.0.2.1", "good", "second")).toMatchObject({ status: 200 });
  expect(offers).toEqual(["second"]);
});

test("other work is done between the answers to a storm of offers", async () => {
  const order: string[] = [];
  const admission = admissionWith((offer) => {
    order.push(offer);
    setImmediate(() => order.push("play"));
  });
  await Promise.all(["a", "b", "c"].map((offer) => admission.answer("127.0.0.1", "good", offer)));
  expect(order).toEqual(["a", "play", "b", "play", "c"]);
});

test("an offer that is refused for lack of CPU costs no handshake, and keeps none of its address's places", async () => {
  const offers: string[] = [];
  const queue: JoinQueue = new JoinQueue((key) => queue.hearOf(key, false), log);
  const admission = admissionWith((offer) => offers.push(offer), queue);
  queue.hearLoad({ vacancies: 0, overloaded: true });
  expect(await admission.answer("192.0.2.1", "good", "first")).toEqual({ status: 503, reason: "busy" });
  expect(admission.handshakes).toBe(0);
  queue.hearLoad(undefined);
  queue.sample(0, 0, 0, 0);
  expect(await admission.answer("192.0.2.1", "good", "second")).toMatchObject({ status: 200 });
  expect(offers).toEqual(["second"]);
});

test("no more offers are answered than there are places, though all waited together", async () => {
  const queue = new JoinQueue(() => {}, log);
  const admission = admissionWith(() => {}, queue);
  queue.hearLoad({ vacancies: 0, overloaded: false });
  const answers = Array.from({ length: 15 }, () => admission.answer("127.0.0.1", "good", "offer"));
  queue.hearLoad(undefined);
  queue.sample(0, 0, 0, 0);
  expect((await Promise.all(answers)).filter(({ status }) => status === 200)).toHaveLength(10);
  expect(admission.handshakes).toBe(10);
});

test("offers that a stall has left waiting until their senders give up are not answered", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const admission = admissionWith(() => vi.advanceTimersByTime(4000));
  const answers = await Promise.all(["a", "b", "c"].map((offer) => admission.answer("127.0.0.1", "good", offer)));
  expect(answers.map(({ status }) => status)).toEqual([200, 503, 503]);
  expect(admission.handshakes).toBe(1);
});
