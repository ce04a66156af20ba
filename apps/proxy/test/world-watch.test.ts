import { type Directory, REFUSAL_HEADER, type RefusalReason } from "@nearfield/control";
import { PROTOCOL_VERSION } from "@nearfield/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import { WorldWatch } from "../src/world-watch.ts";

const [A, B] = ["https://a.invalid", "https://b.invalid"];

function directory(url: string, fence: number, serial = 1, servers = [A, B]): Directory {
  return { world: `run ${serial}`, serial, servers, rooms: { "match-0": { server: url, url, fence } } };
}

/** Servers that answer a waiting question only when the test says so. */
async function watching(first: Directory) {
  const waiting = new Map<string, (response: Response) => void>();
  vi.stubGlobal("fetch", async (url: string) => {
    if (url.includes("/api/enrolment"))
      return Response.json({ protocol: PROTOCOL_VERSION, world: first.world, directory: first });
    return new Promise((resolve) => waiting.set(new URL(url).origin, resolve));
  });
  const closing = new AbortController();
  onTestFinished(() => {
    closing.abort();
    for (const resolve of waiting.values()) resolve(Response.error());
    vi.unstubAllGlobals();
  });
  const watch = new WorldWatch(A, "token", closing.signal);
  await watch.enrol();
  const moves: string[] = [];
  watch.onChange = (moved) => moves.push(...moved);
  const answer = async (server: string, what: Directory | RefusalReason | Response): Promise<void> => {
    const resolve = waiting.get(server);
    waiting.delete(server);
    if (typeof what === "string") resolve(new Response(null, { status: 403, headers: { [REFUSAL_HEADER]: what } }));
    else resolve(what instanceof Response ? what : Response.json({ directory: what }));
    await expect.poll(() => waiting.has(server), { timeout: 10_000 }).toBe(true);
  };
  return { watch, moves, waiting, answer };
}

test("the highest fence and the newest run stand, whatever a server that is behind says", async () => {
  const { watch, moves, answer } = await watching(directory(A, 1));
  await answer(B, directory(B, 2));
  await answer(A, directory(A, 1));
  expect([watch.urlOf("match-0"), moves]).toEqual([B, ["match-0"]]);
  await answer(B, directory(B, 3, 2));
  await answer(A, directory(A, 9, 1));
  expect([watch.world, watch.urlOf("match-0")]).toEqual(["run 2", B]);
});

test("the token of an https world goes to no http server", async () => {
  const plain = "http://c.invalid";
  const { watch, waiting } = await watching(directory(plain, 1, 1, [A, plain]));
  expect(() => watch.urlOf("match-0")).toThrow("https");
  expect([...waiting.keys()]).toEqual([A]);
});

test("any server can revoke the token, but only the world's URL can disown it", async () => {
  const { watch, answer } = await watching(directory(A, 1));
  await answer(B, "foreign-token");
  await answer(B, "revoked");
  expect((await watch.refused).message).toContain("revoked");
});

test("a maintenance page in front of the world does not end a serving proxy", async () => {
  const { watch, moves, answer } = await watching(directory(A, 1));
  const refused = vi.fn();
  void watch.refused.then(refused);
  for (const status of [401, 403]) await answer(A, new Response("Back soon", { status }));
  await answer(A, directory(A, 2));
  expect([refused.mock.calls, moves]).toEqual([[], ["match-0"]]);
});
