import { OtherRules, RULES_PATH } from "@nearfield/control";
import { examine } from "@nearfield/doctor/examine";
import { USUAL_TUNING } from "@nearfield/games/battle";
import { runBots } from "@nearfield/load/bot-run";
import { RunningProxy } from "@nearfield/proxy";
import { createLog } from "@nearfield/runtime";
import { Keyring, startWorldServer } from "@nearfield/server";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { describe } from "../src/text/doctor.ts";

const PATIENT = { timeout: 20_000 };
const HOST = "127.0.0.1";
const COOLDOWN = "rules.classes.archer.cooldownMs";
const mapText = `format: 1\nmap\n${`${".".repeat(64)}\n`.repeat(16)}`;
const keyring = await Keyring.throwaway();
const world = await startWorldServer({
  ...{ host: HOST, port: 0, keyring, pageFolder: import.meta.dirname, log: createLog("world", "silent") },
  spec: { mapName: "field", mapText, settings: {} },
});
afterAll(() => world.close());

async function openProxy(token: string) {
  const log = createLog("proxy", "silent");
  const errors = vi.spyOn(log, "error");
  const proxy = await RunningProxy.open({ worldUrl: world.url, token, maxClients: 4, host: HOST, port: 0, log });
  onTestFinished(() => proxy.close());
  return { proxy, errors };
}

const doctor = (proxy: string) => examine(world.url, { host: HOST, timeout: 10, proxy });

/** Both sides run one build here, so another build's rule is put in on the way. */
function intercept(through: (url: string, init: RequestInit, real: typeof fetch) => Promise<Response>): void {
  const real = fetch;
  vi.stubGlobal("fetch", (url, init) => through(`${url}`, init, real));
  onTestFinished(() => void vi.unstubAllGlobals());
}

const withShortCooldown = (said) => ({ ...said, rules: { ...said.rules, [COOLDOWN]: "1" } });

test("a proxy with other rules ends, and it and the doctor name the difference until it is mended", async () => {
  const { token } = await keyring.issue("Oslo");
  intercept((url, init, real) =>
    url.includes("/matchmake/")
      ? real(url, { ...init, body: JSON.stringify(withShortCooldown(JSON.parse(init.body))) })
      : real(url, init),
  );
  const difference = `${COOLDOWN} is ${USUAL_TUNING.archer.cooldownMs} at the world and 1 at the proxy`;
  const { proxy } = await openProxy(token);
  const ending = await proxy.ended.catch((error) => error);
  expect([ending instanceof OtherRules, ending.message]).toEqual([true, expect.stringContaining(difference)]);
  expect(proxy.tally.matchRoomJoins).toBe(0);
  const report = await doctor("Oslo");
  expect(report).toMatchObject({ ok: false, problem: "other-rules" });
  expect(describe(report)).toContain(difference);

  vi.unstubAllGlobals();
  await (await openProxy(token)).proxy.listed;
  expect((await (await fetch(world.url + RULES_PATH)).json()).refused).toEqual([]);
}, 30_000);

test("the doctor and the bots name a rule in which they themselves differ from the world", async () => {
  intercept(async (url, init, real) => {
    const response = await real(url, init);
    return url.endsWith(RULES_PATH) ? Response.json(withShortCooldown(await response.json())) : response;
  });
  const difference = `${COOLDOWN} is 1 at the world and ${USUAL_TUNING.archer.cooldownMs} in this program`;
  expect(await doctor("Oslo")).toMatchObject({ problem: "other-rules", message: expect.stringContaining(difference) });
  await expect(runBots(world.url, { count: 1 }, new AbortController().signal, () => {})).rejects.toThrow(difference);
});

test("of two proxies with one token the first keeps its place, and the second takes it when the first stops", async () => {
  const { token } = await keyring.issue("Lima");
  const first = await openProxy(token);
  await first.proxy.listed;
  let attempts = 0;
  intercept((url, init, real) => {
    if (url.includes("/matchmake/")) attempts++;
    return real(url, init);
  });
  const second = await openProxy(token);
  await expect.poll(() => attempts, PATIENT).toBeGreaterThan(3);
  expect([first, second].map(({ proxy }) => proxy.tally.matchRoomJoins)).toEqual([1, 0]);
  expect(second.errors.mock.calls).toEqual([[{ reason: expect.stringContaining("this token") }, expect.any(String)]]);
  expect((await (await fetch(world.url + RULES_PATH)).json()).refused).toMatchObject([{ reason: "token-in-use" }]);

  await first.proxy.close();
  await expect.poll(() => second.proxy.phase, PATIENT).toBe("ready");
}, 60_000);
