import { expect, test } from "vitest";
import { rankProxies } from "../src/play/net/directory.ts";

async function ranked(...pings: Promise<number>[]): Promise<number[]> {
  const proxies = pings.map((_, id) => ({ id, name: `proxy ${id}`, url: "" }));
  return (await rankProxies(proxies, ({ id }) => pings[id] as Promise<number>)).map(({ id }) => id);
}

test("proxies are ranked by ping, not by who answered first", async () => {
  const later = new Promise<number>((resolve) => setTimeout(resolve, 5, 12));
  expect(await ranked(Promise.resolve(80), later, Promise.resolve(30))).toEqual([1, 2, 0]);
});

test("a proxy that hangs or fails does not hold up the choice", async () => {
  expect(await ranked(new Promise(() => {}), Promise.reject(new Error("refused")), Promise.resolve(30))).toEqual([2]);
});

test("there is no choice when none answers, or none is listed", async () => {
  expect(await ranked(Promise.reject(new Error("refused")))).toEqual([]);
  expect(await ranked()).toEqual([]);
});
