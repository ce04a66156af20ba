import type { Connection } from "@nearfield/driver";
import { clientToProxy, encode, Link, proxyToClient } from "@nearfield/protocol";
import { createGame } from "@nearfield/rules";
import { expect, onTestFinished, test, vi } from "vitest";
import { examine } from "../src/doctor/examine.ts";
import { spectate } from "../src/doctor/spectate.ts";
import { readMapText } from "../src/map-file.ts";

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
