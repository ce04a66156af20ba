import { DIRECTORY_PATH, enrol, TokenRefused } from "@nearfield/control";
import { listen } from "@nearfield/runtime";
import express from "express";
import { expect, onTestFinished, test } from "vitest";
import { DirectoryService } from "../src/directory-service.ts";
import { openGate } from "../src/gate.ts";
import { Keyring } from "../src/keyring.ts";

test("a server with an old copy of the tokens does not disown a newer one", async () => {
  const keyring = await Keyring.throwaway();
  const old = keyring.ledger;
  const { token } = await keyring.issue("Newer");
  const merged = keyring.ledger;
  await keyring.change(() => old);
  const directoryService = new DirectoryService();
  const gate = openGate({ keyring, directoryService });
  const { server, port } = await listen("127.0.0.1", 0);
  server.on("request", express().use(gate.routes));
  onTestFinished(() => {
    gate.close();
    server.close().closeAllConnections();
  });
  const statusFor = async (bearer) =>
    (await fetch(`http://127.0.0.1:${port}${DIRECTORY_PATH}`, { headers: { Authorization: `Bearer ${bearer}` } }))
      .status;

  expect(await statusFor(token)).toBe(503);
  await keyring.change(() => merged);
  directoryService.follow({ world: "run", serial: 1, servers: [], rooms: {} });
  expect([await statusFor(token), await statusFor("another's")]).toEqual([200, 401]);

  await keyring.change(() => old);
  const refusal = await enrol(`http://127.0.0.1:${port}`, token).catch((error) => error);
  expect([refusal instanceof TokenRefused, refusal.message]).toEqual([false, expect.stringContaining("tokens.json")]);
});
