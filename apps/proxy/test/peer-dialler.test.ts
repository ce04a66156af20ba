import { RtcEndpoint } from "@nearfield/rtc";
import { createLog } from "@nearfield/runtime";
import { expect, onTestFinished, test, vi } from "vitest";
import { PeerDialler } from "../src/peer-dialler.ts";

const ROLL = [0, 1].map((id) => ({ id, serial: `token ${id}` }));

test.each([
  ["that it called", 0, []],
  ["that called it", 1, []],
  ["whose id has gone to a new token", 0, [{ id: 1, serial: "new" }]],
])("a proxy hangs up on a revoked peer %s", async (_name, honest, newcomers) => {
  const log = createLog("test", "silent");
  const accepted = Promise.withResolvers();
  const diallers: PeerDialler[] = [];
  for (const id of [0, 1]) {
    const endpoint = await RtcEndpoint.listen({ host: "127.0.0.1", port: 0 });
    onTestFinished(() => endpoint.close());
    const signal = (sent) => diallers[sent.peer].hear({ ...sent, peer: id });
    diallers.push(new PeerDialler({ id, endpoint, log, signal, accept: (_peer, opened) => accepted.resolve(opened) }));
  }
  const link = (await Promise.all([diallers[0].offer(1), accepted.promise]))[honest];
  link.onClose = vi.fn();
  diallers[honest].hearRoll(ROLL);
  diallers[honest].hearRoll([...ROLL, { id: 2, serial: "token 2" }]);
  expect(link.onClose).not.toHaveBeenCalled();
  diallers[honest].hearRoll([ROLL[honest], ...newcomers]);
  expect(link.onClose).toHaveBeenCalled();
});

test("a proxy that passes one peer's offer and answer on as its own does not keep the two apart", async () => {
  const [FIRST, ROGUE, LAST] = [0, 1, 2];
  const log = createLog("test", "silent");
  const diallers = new Map<number, PeerDialler>();
  for (const id of [FIRST, LAST]) {
    const endpoint = await RtcEndpoint.listen({ host: "127.0.0.1", port: 0 });
    onTestFinished(() => endpoint.close());
    const signal = (sent) => diallers.get(LAST - id).hear({ ...sent, peer: sent.peer === ROGUE ? ROGUE : id });
    diallers.set(id, new PeerDialler({ id, endpoint, log, signal, accept: () => {} }));
  }
  await expect(diallers.get(FIRST).offer(ROGUE)).rejects.toThrow("did not open");
  await expect(diallers.get(FIRST).offer(LAST)).resolves.toBeDefined();
});
