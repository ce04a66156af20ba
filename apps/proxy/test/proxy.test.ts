import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { REFUSAL_HEADER } from "@nearfield/control";
import { PROTOCOL_VERSION } from "@nearfield/protocol";
import { createLog } from "@nearfield/runtime";
import { expect, onTestFinished, test, vi } from "vitest";
import { RunningProxy } from "../src/proxy.ts";

const PATIENT = { timeout: 10_000 };
const mapText = `format: 1\nrules: treasure\nmap\n${`${".".repeat(64)}\n`.repeat(16)}`;
const spec = { mapName: "field", mapText, settings: {} };

test("a proxy lets go of each run of the world, map and all, when the next begins", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const enrolments = [];
  const directory = (serial) => ({ world: `run ${serial}`, serial, servers: [], rooms: {} });
  let question = Promise.withResolvers();
  vi.stubGlobal("fetch", async (url) => {
    if (!url.includes("/api/enrolment")) return question.promise;
    const present = directory(enrolments.length + 1);
    const enrolment = {
      protocol: PROTOCOL_VERSION,
      id: 0,
      world: present.world,
      directory: present,
      spec,
      ticketKey: "A".repeat(43),
    };
    enrolments.push(new WeakRef(enrolment));
    return { ok: true, json: async () => enrolment };
  });
  const log = createLog("test", "silent");
  const proxy = await RunningProxy.open({
    ...{ worldUrl: "http://world.invalid", token: "token", maxClients: 1, log },
    ...{ host: "127.0.0.1", port: 0, udpPort: 0 },
  });
  onTestFinished(async () => {
    await proxy.close();
    question.resolve(Response.error());
    vi.unstubAllGlobals();
  });
  await expect.poll(() => proxy.membership !== undefined, PATIENT).toBe(true);
  const asked = question;
  question = Promise.withResolvers();
  asked.resolve(Response.json({ directory: directory(2) }));

  const kept = () => {
    collect();
    return enrolments.map((enrolment) => enrolment.deref() !== undefined);
  };
  await expect.poll(kept, PATIENT).toEqual([false, true]);
}, 30_000);

test("a proxy ends, naming both versions, when its world speaks another protocol version", async () => {
  vi.stubGlobal("fetch", async () => Response.json({ protocol: 2 }));
  const proxy = await RunningProxy.open({
    ...{ worldUrl: "http://world.invalid", token: "token", maxClients: 1, log: createLog("test", "silent") },
    ...{ host: "127.0.0.1", port: 0, udpPort: 0 },
  });
  onTestFinished(async () => {
    await proxy.close();
    vi.unstubAllGlobals();
  });
  await expect(proxy.ended).rejects.toThrow(`protocol version 2, and this program speaks ${PROTOCOL_VERSION}`);
});

test("a proxy waits through answers that are not the world's, until the world's own", async () => {
  const answers = [
    new Response("Sign in", { status: 401 }),
    new Response("Down for maintenance", { status: 403 }),
    Response.json({ status: "maintenance" }),
    new Response(null, { status: 403, headers: { [REFUSAL_HEADER]: "revoked" } }),
  ];
  vi.stubGlobal("fetch", async () => answers.shift());
  const proxy = await RunningProxy.open({
    ...{ worldUrl: "http://world.invalid", token: "token", maxClients: 1, log: createLog("test", "silent") },
    ...{ host: "127.0.0.1", port: 0, udpPort: 0 },
  });
  onTestFinished(async () => {
    await proxy.close();
    vi.unstubAllGlobals();
  });
  await expect(proxy.ended).rejects.toThrow("has revoked");
  expect(answers).toEqual([]);
}, 30_000);
