/** One scenario, in the simulator and on real sockets. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseScenario, runExperiment } from "@nearfield/lab";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { adminOf } from "./admin-client.ts";
import { startWorldOn, type World } from "./world.ts";

const MEASURED_SECONDS = 8;
const SETTLE_MS = 1500;

/** So small that all see all. The mix of near and far pairs then does not depend on where the bots happen to go. */
const mapText = `format: 1\nrules: treasure\nmap\n${`${".".repeat(20)}\n`.repeat(12)}`;
const scenario = {
  players: 9,
  seed: 7,
  warmupSeconds: 8,
  seconds: 30,
  network: { serverSite: "Virginia", proxySites: ["São Paulo", "Frankfurt", "Tokyo"], lastMileMs: 60, jitterMs: 10 },
};

let world: World;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
  const file = join(folder, "agreement.json");
  writeFileSync(file, JSON.stringify(scenario));
  const { players, seed } = scenario;
  world = await startWorldOn(mapText, "--network", file, "--bots", `${players}`, "--seed", `${seed}`).finally(() =>
    rmSync(folder, { recursive: true }),
  );
  await vi.waitUntil(async () => (await adminOf(world).state()).bots === players, { timeout: 20_000 });
  // The proxies find each other only once their players have met.
  await sleep(2 * SETTLE_MS);
});

afterAll(() => world?.stop());

// A stall of the whole machine spoils one measurement. A wrong model would spoil both.
test.for(["hybrid", "server"])("in %s mode, turn delay agrees within 10% or 5 ms", { retry: 1 }, async (mode) => {
  const admin = adminOf(world);
  await admin.put("mode", { mode });
  await sleep(SETTLE_MS);
  // Setting the mode again starts a new span, which leaves the change-over out.
  await admin.put("mode", { mode });
  await sleep(MEASURED_SECONDS * 1000);
  const real = (await admin.state()).match.spans.at(-1).metrics;
  const simulated = runExperiment(parseScenario({ ...scenario, mode }), { mapName: "test", mapText }).metrics;

  for (const name of ["turnDelayMeanMs", "turnDelaySameSiteMeanMs", "turnDelayLimitMeanMs", "turnsSeen"]) {
    console.log(`${mode} ${name}: real ${real[name]?.toFixed(1)}, simulated ${simulated[name]?.toFixed(1)}`);
  }
  expect(real.turnsSeen).toBeGreaterThan(100);
  const toleranceMs = Math.max(5, 0.1 * simulated.turnDelayMeanMs);
  expect(Math.abs(real.turnDelayMeanMs - simulated.turnDelayMeanMs)).toBeLessThanOrEqual(toleranceMs);
});
