import { AddressGuard, createLog } from "@nearfield/driver";
import { expect, test } from "vitest";
import { Entrance } from "../src/entrance.ts";
import { DEFAULT_LIMITS } from "../src/settings.ts";
import { Tally } from "../src/tally.ts";

function entranceWith(answered: (offer: string) => void): Entrance {
  return new Entrance({
    endpoint: {
      async answer(offer: string) {
        answered(offer);
        return { sdp: "answer", channel: {} };
      },
    },
    guard: new AddressGuard({ ...DEFAULT_LIMITS, connectionsPerAddress: 1 }),
    maxClients: 10,
    tally: new Tally(),
    log: createLog("test", "silent"),
    isGoodTicket: (ticket) => ticket === "good",
  });
}

test("a bad ticket costs no handshake, and keeps none of its address's places", async () => {
  const offers: string[] = [];
  const entrance = entranceWith((offer) => offers.push(offer));
  expect(await entrance.answer("192.0.2.1", "bad", "first")).toMatchObject({ status: 401 });
  expect(entrance.reserve("192.0.2.1", "bad", "websocket")).toMatchObject({ status: 401 });
  expect(entrance.reserve(undefined, "bad", "relayed")).toMatchObject({ status: 401 });
  expect(await entrance.answer("192.0.2.1", "good", "second")).toMatchObject({ status: 200 });
  expect(offers).toEqual(["second"]);
});

test("other work is done between the answers to a storm of offers", async () => {
  const order: string[] = [];
  const entrance = entranceWith((offer) => {
    order.push(offer);
    setImmediate(() => order.push("play"));
  });
  await Promise.all(["a", "b", "c"].map((offer) => entrance.answer("127.0.0.1", "good", offer)));
  expect(order).toEqual(["a", "play", "b", "play", "c"]);
});
