import { MODES } from "@nearfield/rules";
import { expect, test } from "vitest";
import { FightTrial } from "../src/lab/fight-trial.ts";

test("the lab page's fight tells the three modes apart, and follows its sliders", () => {
  const sliders = { serverMs: 200, peerMs: 70, lossPercent: 0 };
  const trials = MODES.map((mode) => new FightTrial(mode, 1, sliders));
  const after = (ms: number) =>
    trials.map((trial) => {
      trial.runFor(ms);
      return trial.samples.at(-1);
    });
  const [server, client, hybrid] = after(30_000);
  expect(Math.min(server.sameSiteHitMs, server.twoSiteHitMs, server.killMs)).toBeGreaterThan(210);
  expect(hybrid.sameSiteHitMs).toBeLessThan(40);
  // Half the round trip between the sites, and two half last miles.
  expect(hybrid.twoSiteHitMs).toBeGreaterThanOrEqual(45);
  expect(hybrid.twoSiteHitMs).toBeLessThan(client.twoSiteHitMs - 15);
  expect(client.twoSiteHitMs).toBeLessThan(150);
  expect(hybrid.killMs).toBeLessThan(100);
  expect([server, client, hybrid].map(({ revoked }) => revoked)).toEqual([0, 0, 0]);

  for (const trial of trials) trial.setSliders({ ...sliders, serverMs: 500 });
  const [farServer, , farHybrid] = after(25_000);
  expect(farServer.sameSiteHitMs).toBeGreaterThan(510);
  expect(farHybrid.sameSiteHitMs).toBeLessThan(40);
});
