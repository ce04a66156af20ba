import { rulebookOf } from "@nearfield/control";
import { createGame } from "@nearfield/games";
import { readMapText } from "@nearfield/loaders/map-file";
import { clientToProxy, encode, Link, PROTOCOL_VERSION, proxyToClient } from "@nearfield/protocol";
import type { Connection } from "@nearfield/runtime";
import { expect, onTestFinished, test, vi } from "vitest";
import { explainSilence } from "../src/candidates.ts";
import { examine } from "../src/examine.ts";
import { spectate } from "../src/spectate.ts";

test("the doctor names a proxy of another protocol version", async () => {
  const { name, text } = await readMapText("duel");
  const link = new Link(clientToProxy, performance.now());
  link.sendEvent(encode(proxyToClient, { type: "refused", reason: "version" }));
  const refusing: Connection = {
    send: () => link.poll(performance.now(), (packet) => queueMicrotask(() => refusing.onMessage?.(packet))),
    close() {},
  };
  const visit = spectate(createGame({ mapName: name, mapText: text, settings: {} }), refusing, 20_000);
  await expect(visit).rejects.toMatchObject({ problem: "version", message: expect.stringContaining("same release") });
});

test("the doctor names a world of another protocol version", async () => {
  vi.stubGlobal("fetch", async () => Response.json({ protocol: 99 }));
  onTestFinished(() => void vi.unstubAllGlobals());
  const report = await examine("http://world.invalid", { host: "127.0.0.1", timeout: 1 });
  expect(report).toMatchObject({ ok: false, problem: "version", message: expect.stringContaining("version 99") });
});

test("the doctor tells a proxy with only private addresses from one whose UDP may be blocked", () => {
  const explain = (...hosts: string[]) =>
    explainSilence(hosts.map((host) => `a=candidate:1 1 udp 1 ${host} 2570 typ host`).join("\r\n"), 0);
  expect(explain("192.168.1.2", "fd00::2")).toMatch(/192.168.1.2:2570, \[fd00::2\]:2570.* no public address/);
  expect(explain("192.168.1.2", "203.0.113.7")).toContain("Either UDP is blocked");
});

test("asked for a proxy that is not listed, the doctor names those that are", async () => {
  const { name, text } = await readMapText("duel");
  const spec = { mapName: name, mapText: text, settings: {} };
  const rules = rulebookOf(createGame(spec));
  vi.stubGlobal("fetch", async () =>
    Response.json({
      protocol: PROTOCOL_VERSION,
      spec,
      rules,
      refused: [],
      withheldUrls: [],
      proxies: [{ id: 0, name: "Home" }],
    }),
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  const report = await examine("http://world.invalid", { host: "127.0.0.1", timeout: 1, proxy: "home" });
  expect(report).toMatchObject({ problem: "not-listed", message: expect.stringContaining('"home", only "Home"') });
});
