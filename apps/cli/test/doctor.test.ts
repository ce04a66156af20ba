import type { Connection } from "@nearfield/driver";
import { clientToProxy, encode, Link, proxyToClient } from "@nearfield/protocol";
import { createGame } from "@nearfield/rules";
import { expect, test } from "vitest";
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
