import { expect, test } from "vitest";
import { runSession } from "../apps/bench/src/forecast/session.ts";
import { crowdGround } from "../apps/bench/src/maps.ts";
import { whyNoNamespaces } from "../apps/bench/src/namespace.ts";

test("real processes report their work, and the kernel counts more bytes than they do", async ({ skip }) => {
  const obstacle = whyNoNamespaces();
  if (obstacle) skip(obstacle);
  const plan = { topology: "regional", ground: crowdGround(9), weights: [1, 2], stages: [9], seconds: 3 } as const;
  const [{ proxies, server, clients }] = await runSession(plan);
  expect(proxies.map(({ players }) => players)).toEqual([3, 6]);
  for (const { tasks, wire, inView, cores } of proxies) {
    for (const task of Object.values(tasks)) expect(task.perS).toBeGreaterThan(0);
    expect(wire.outBytesPerS).toBeGreaterThan(tasks.toClient.bytesPerS);
    expect(inView).toBeGreaterThan(0);
    expect(inView).toBeLessThanOrEqual(8);
    expect(cores).toBeGreaterThan(0);
  }
  expect(server.tasks.fromProxy.perS).toBeGreaterThan(0);
  expect(clients.inBytesPerS).toBeGreaterThan(0);
});
