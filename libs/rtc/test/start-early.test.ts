import { expect, test, vi } from "vitest";
import { parseMessage } from "werift";
import { startEarly } from "../src/patches/start-early.ts";
import { watch } from "./rig/pair.ts";
import { leaveOut } from "./rig/patch.ts";
import { listen, PATIENTLY, plainSocket } from "./rig/sockets.ts";

vi.mock("../src/patches/start-early.ts", { spy: true });

test("a channel opens to a peer whose checks do not nominate; without the patch, it does not", async () => {
  for (const patched of [true, false]) {
    if (!patched) leaveOut(startEarly);
    const server = await listen(patched ? {} : { handshakeTimeoutMs: 600 });
    const offer = await (await listen()).offer();
    const agent = vi.mocked(startEarly).mock.lastCall?.[0].connection;
    const buildRequest = agent.buildRequest.bind(agent);
    agent.buildRequest = (parts) => buildRequest({ ...parts, nominate: false });
    const answer = await server.answer(offer.sdp);
    const { channel, closes } = watch(server, answer.channel);
    await offer.accept(answer.sdp);
    await expect.poll(() => channel.state, PATIENTLY).toBe(patched ? "open" : "closed");
    expect(closes).toHaveLength(patched ? 0 : 1);
  }
});

test.for([true, false])("an offerer's first check nominates (patched: %s)", async (patched) => {
  if (!patched) leaveOut(startEarly);
  const [target, server] = [await plainSocket(), await listen()];
  const offer = await (await listen()).offer();
  const { sdp } = await server.answer(offer.sdp);
  await offer.accept(sdp.replace(` ${server.port} typ`, ` ${target.port} typ`));
  await expect.poll(() => target.received, PATIENTLY).not.toEqual([]);
  expect(parseMessage(target.received[0])?.attributesKeys.includes("USE-CANDIDATE")).toBe(patched);
});
