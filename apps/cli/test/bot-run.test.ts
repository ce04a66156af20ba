import { rulebookOf } from "@nearfield/control";
import { createGame } from "@nearfield/games";
import { runBots } from "@nearfield/load/bot-run";
import { readMapText } from "@nearfield/loaders/map-file";
import { PROTOCOL_VERSION } from "@nearfield/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeBots } from "../src/text/bots.ts";

test("only eight WebRTC bots wait to get in at a time, and the report names the limit that stops them", async () => {
  const { name, text } = await readMapText("duel");
  const spec = { mapName: name, mapText: text, settings: {} };
  const rules = rulebookOf(createGame(spec));
  const secrets = new Set<string>();
  vi.stubGlobal("fetch", async (_url, { body } = {}) => {
    if (body) secrets.add(JSON.parse(body).secret);
    if (secrets.size > 1) return new Response("", { status: 429 });
    return Response.json({ protocol: PROTOCOL_VERSION, spec, rules, proxies: [{ id: 0, name: "Home" }] });
  });
  onTestFinished(() => void vi.unstubAllGlobals());
  const options = { count: 200, seconds: 0.5, transport: "webrtc", route: "relay", host: "127.0.0.1" };
  const report = await runBots("http://world.invalid", options, new AbortController().signal, () => {});
  // The first secret is the command's own look at the world.
  expect(secrets.size - 1).toBe(8);
  expect(describeBots(report)).toContain("--unlimited");
});
