/** The two commands that put load on a world. They mostly wait, so they run side by side. */
import { fetchListing } from "@nearfield/control";
import { test } from "vitest";
import { adminOf } from "./admin-client.ts";
import { fieldOf } from "./field.ts";
import { nearfield, startWorldOn } from "./world.ts";

test.concurrent("a short soak leaves no timer, socket or descriptor behind", async ({ expect, onTestFinished }) => {
  const soak = nearfield("soak", "--seconds", "5", "--players", "16", "--json");
  onTestFinished(() => void soak.child.kill());
  const code = await soak.ended;
  expect(soak.stdout(), soak.stderr()).not.toBe("");
  const { faults, histories, findings } = JSON.parse(soak.stdout());
  expect(faults, JSON.stringify(findings)).toEqual([]);
  expect(code).toBe(0);
  expect(histories.map(({ process }) => process)).toEqual(expect.arrayContaining(["server 1", "proxy 1", "proxy 2"]));
  // The players did cost what the soak then found given back.
  const { before, during } = histories.find(({ process }) => process === "proxy 1");
  expect(Math.max(...during.map(({ timers }) => timers))).toBeGreaterThan(before.timers);
  await expect(fetchListing(/http:\S+/.exec(soak.stderr())[0])).rejects.toThrow();
});

test.concurrent("bots play over WebRTC, show in the census, report, and leave", async ({ expect, onTestFinished }) => {
  const world = await startWorldOn(fieldOf(20, 12, {}), "--servers", "2");
  onTestFinished(() => world.stop());
  const admin = adminOf(world);
  const census = async () => (await admin.request("census")).json();
  const bots = nearfield("bots", world.url, "--count", "6", "--seconds", "100", "--host", "127.0.0.1", "--json");
  onTestFinished(() => void bots.child.kill());

  const busy = { players: 3, census: { connections: { webrtc: 3 }, peers: [{ live: true }] } };
  await expect.poll(census).toMatchObject({ proxies: [busy, busy] });
  await expect.poll(async () => (await census()).proxies[0].recentRecords.fast).toBeGreaterThan(3);
  await expect.poll(async () => (await census()).regions.map(({ subscribers }) => subscribers.length)).toEqual([2, 2]);
  await expect.poll(async () => (await census()).servers.reduce((sum, { avatars }) => sum + avatars, 0)).toBe(6);

  bots.child.kill("SIGINT");
  expect(await bots.ended).toBe(0);
  const report = JSON.parse(bots.stdout());
  expect(report).toMatchObject({ endedBy: "signal", playing: 6, proxies: [{ bots: 3 }, { bots: 3 }] });
  expect(report.metrics.turnsSeen).toBeGreaterThan(0);
  expect(report.bytesPerBotSecond.down).toBeGreaterThan(0);
  await expect.poll(async () => (await admin.state()).bots).toBe(0);
});

test.concurrent("bots stop by themselves, and fail if the world turns some away", async ({
  expect,
  onTestFinished,
}) => {
  const world = await startWorldOn(fieldOf(20, 12, {}), "--proxies", "1", "--max-players", "2");
  onTestFinished(() => world.stop());
  const bots = nearfield("bots", world.url, "--count", "3", "--seconds", "8", "--transport", "websocket");
  expect(await bots.ended).toBe(1);
  expect(bots.stdout()).toMatch(/^2 of 3 bots were playing.*refused: full/s);

  await world.stop();
  const late = nearfield("bots", world.url);
  expect([await late.ended, late.stderr()]).toEqual([2, expect.stringContaining("ECONNREFUSED")]);
});
