import type { TicketedProxy } from "@nearfield/control/ticket-request";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { SITES } from "../../../libs/lab/src/sites.ts";
import { Survey } from "../src/play/net/survey.ts";

const WORLD = "http://world.invalid";
const HANGS = 1e9;
const REFUSES = -1;

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("location", new URL(WORLD));
  vi.spyOn(AbortSignal, "timeout").mockImplementation((delayMs) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), delayMs);
    return controller.signal;
  });
});
afterEach(() => {
  vi.useRealTimers().unstubAllGlobals().restoreAllMocks();
});

/** A network on which the first request to a host takes three round trips, as with TLS. Nothing answers at the relay. */
function networkOf(pingsMs: number[], worldMs = 0) {
  const proxies: TicketedProxy[] = pingsMs.map((_, id) => ({ id, name: "", url: `http://p${id}.invalid`, ticket: "" }));
  const called = new Set<number>();
  vi.stubGlobal("fetch", (url: string, { signal }: { signal: AbortSignal }) => {
    const id = proxies.findIndex((proxy) => url === `${proxy.url}/ping`);
    const delayMs = url === `${WORLD}/ping` ? worldMs : (pingsMs[id] ?? REFUSES) * (called.has(id) ? 1 : 3);
    if (id >= 0) called.add(id);
    return new Promise((resolve, reject) => {
      if (delayMs < 0) return reject(new Error("refused"));
      if (delayMs < HANGS) setTimeout(resolve, delayMs, { ok: true });
      signal.addEventListener("abort", reject);
    });
  });
  return { proxies, called };
}

async function ranked(survey: Survey, proxies: TicketedProxy[], withinMs = 10_000): Promise<number[] | undefined> {
  void survey.measure(proxies);
  await vi.advanceTimersByTimeAsync(withinMs);
  return survey.rank(proxies);
}

const alike = (count: number) => Array.from({ length: count }, (_, proxy) => ({ proxy, worldMs: 0, peersMs: {} }));

test("proxies are ranked by ping, and one that hangs or fails does not hold up the choice", async () => {
  expect(await ranked(new Survey([], "s"), networkOf([30, 12, 20]).proxies)).toEqual([1, 2, 0]);
  expect(await ranked(new Survey([], "s"), networkOf([REFUSES, HANGS, 30]).proxies, 300)).toEqual([2, 1, 0]);
});

test("at 1,100 ms of ping a proxy is measured, and is called at its own URL", async () => {
  const { proxies } = networkOf([REFUSES, 1100]);
  const survey = new Survey([], "s");
  expect(await ranked(survey, proxies, 3500)).toEqual([1, 0]);
  expect(survey.urlOf(proxies[1])).toBe(proxies[1].url);
});

test("three calls find the nearest of eight sites", async () => {
  const { roundTripsMs } = SITES;
  const worlds = [true, false].flatMap((linked) =>
    roundTripsMs.map((fromWorld, world) => ({ linked, world, fromWorld })),
  );
  for (const { linked, world, fromWorld } of worlds) {
    const distances = fromWorld.map((worldMs, proxy) => ({
      proxy,
      worldMs,
      peersMs: linked ? { ...roundTripsMs[proxy] } : {},
    }));
    for (const [home, fromHome] of roundTripsMs.entries()) {
      const pingsMs = fromHome.map((delayMs) => delayMs + 10);
      const { proxies, called } = networkOf(pingsMs, pingsMs[world]);
      const order = await ranked(new Survey(distances, `secret ${home}`), proxies);
      expect([order[0], order.length, called.size], `the world at ${world}`).toEqual([home, 8, 3]);
    }
  }
});

test("renewals and reloads call no more proxies, and other players call others", async () => {
  const { proxies, called } = networkOf(Array(32).fill(20));
  for (const survey of [new Survey(alike(32), "mine"), new Survey(alike(32), "mine")]) {
    for (const _ of [0, 1]) await ranked(survey, proxies);
  }
  expect(called.size).toBe(3);
  await ranked(new Survey(alike(32), "another's"), proxies);
  expect(called.size).toBeGreaterThan(3);
});

test("a proxy that would refuse the player is not called", async () => {
  const { proxies, called } = networkOf([5, 5, 50]);
  const listed = [{ ...proxies[0], barred: true }, { ...proxies[1], busy: true }, proxies[2]];
  expect(await ranked(new Survey(alike(3), "s"), listed)).toEqual([2, 1, 0]);
  expect([...called]).toEqual([2]);
});

test("where the shortlist is dead, the unmeasured come first", async () => {
  const { proxies, called } = networkOf(Array(5).fill(REFUSES));
  const order = await ranked(new Survey(alike(5), "s"), proxies);
  expect(order.map((id) => called.has(id))).toEqual([false, false, true, true, true]);
});
