import { REFUSAL_HEADER, type Tickets } from "@nearfield/control";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { startingAt } from "../src/join-world.ts";
import { TicketCache } from "../src/ticket-cache.ts";

const PROXY = { id: 4, name: "Oslo", ticket: "ticket" };
const TICKETS: Tickets = { world: "run", key: "key", proxies: [PROXY], turns: ["1", "2"] };

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

/** The world gives these answers in order, and the last from then on. A number is a bare status, and a text a refusal. */
async function cacheWith(...answers: (Tickets | number | string)[]) {
  const asked: object[] = [];
  vi.stubGlobal("fetch", async (_url: string, { body }: { body: string }) => {
    const answer = answers[Math.min(asked.push(JSON.parse(body)), answers.length) - 1];
    if (typeof answer === "string") return new Response(null, { status: 403, headers: { [REFUSAL_HEADER]: answer } });
    return typeof answer === "number" ? new Response(null, { status: answer }) : { ok: true, json: async () => answer };
  });
  const onEnd = vi.fn();
  const ticketCache = new TicketCache({ worldUrl: "", secret: "secret", onRenewed() {}, onFailure() {}, onEnd });
  await vi.advanceTimersByTimeAsync(0);
  return { ticketCache, asked, onEnd };
}

test("each join spends a turn, the last one lasts, and a renewal asks for later ones", async () => {
  const { ticketCache, asked } = await cacheWith(TICKETS, { ...TICKETS, turns: ["3"] });
  expect([1, 2, 3].map(() => ticketCache.spend(PROXY).ticket)).toEqual(["ticket~1", "ticket~2", "ticket~2"]);
  await vi.advanceTimersByTimeAsync(300_000);
  expect(asked).toEqual([{ secret: "secret" }, { secret: "secret", after: "2" }]);
  expect(ticketCache.spend(PROXY)).toEqual({ key: "key", ticket: "ticket~3" });
});

test("tickets are kept while the world is away or lists nobody, and it is asked once a second at most", async () => {
  const { ticketCache, asked } = await cacheWith(TICKETS, 503, { ...TICKETS, proxies: [] });
  for (let waitedMs = 0; waitedMs < 3000; waitedMs += 100) {
    ticketCache.hurry();
    await vi.advanceTimersByTimeAsync(100);
  }
  expect(asked).toHaveLength(4);
  expect(ticketCache.proxy(4)).toEqual(PROXY);
});

test.each([
  ["code", "code"],
  ["banned", "banned"],
  [{ ...TICKETS, world: "another run" }, "outdated"],
])("answer %# ends it for good", async (answer, reason) => {
  const { asked, onEnd } = await cacheWith(TICKETS, answer);
  await vi.advanceTimersByTimeAsync(600_000);
  expect(onEnd.mock.calls).toEqual([[reason]]);
  expect(asked).toHaveLength(2);
});

test.each([401, 403])("a maintenance page with status %i is neither a wrong code nor a ban", async (status) => {
  const { ticketCache, onEnd } = await cacheWith(status, TICKETS);
  await vi.advanceTimersByTimeAsync(1000);
  expect([onEnd.mock.calls, ticketCache.proxy(4)]).toEqual([[], PROXY]);
});

test("the players of one proxy have different second choices", () => {
  expect([0, 3, 1].map((index) => startingAt(index)(["a", "b", "c"]).join(""))).toEqual(["abc", "acb", "bac"]);
  expect([startingAt(5)(["a"]), startingAt(5)([])]).toEqual([["a"], []]);
});
