import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { demandsOf, REFERENCE, USUAL_LIMITS } from "@nearfield/capacity";
import { verificationOf } from "@nearfield/forecast/verification";
import { InputError } from "@nearfield/world";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { forecastCommand } from "../src/commands/forecast.ts";

const [regional, replicated] = ["regional", "replicated"].map((name) =>
  REFERENCE.models.find(({ topology }) => topology === name),
);
const bench = vi.hoisted(() => ({ calibrate: vi.fn(), verify: vi.fn() }));
vi.mock("@nearfield/bench", async (original) => ({ ...(await original()), ...bench }));
const folder = await mkdtemp(join(tmpdir(), "nearfield-forecast-"));
const log = vi.spyOn(console, "log").mockImplementation(() => {});
vi.spyOn(console, "error").mockImplementation(() => {});
beforeEach(() => void bench.calibrate.mockReset());
afterAll(() => rm(folder, { recursive: true }));

async function forecast(...args) {
  await forecastCommand().parseAsync(["--in-view", "8", "--json", ...args], { from: "user" });
  return JSON.parse(log.mock.lastCall[0]);
}

function trialOf(proxies, players, factor) {
  const deployment = { topology: "regional", space: { sideTiles: 256 }, proxies, servers: 1 };
  const { proxy, server } = demandsOf(regional, deployment, players);
  const predicted = { proxyBytesPerS: 1000, proxyCores: proxy.cores, serverCores: server.cores };
  const measured = { ...predicted, proxyBytesPerS: 1000 * factor, proxyCores: proxy.cores * factor };
  return { map: "highlands", mapTiles: 256, deployment, players, predicted, measured, doubts: [] };
}

test("a calibration is made once for each topology, saved and used again", async () => {
  const file = join(folder, "machine.json");
  bench.calibrate.mockImplementation(async (topology) => (topology === "regional" ? regional : replicated));
  const first = await forecast("--calibration", file);
  expect(await forecast("--calibration", file)).toEqual(first);
  const { answers } = await forecast("--calibration", file, "--topology", "replicated");
  expect(answers.map(({ topology }) => topology)).toEqual(["replicated", "regional", "client-server", "peer-to-peer"]);
  await forecast("--calibration", file, "--recalibrate");
  expect(bench.calibrate.mock.calls.map(([topology]) => topology)).toEqual(["regional", "replicated", "regional"]);
});

test("a file that is no calibration is left alone, and one that cannot be written costs no run", async () => {
  const file = join(folder, "notes.json");
  await writeFile(file, "{}");
  await expect(forecast("--calibration", file, "--recalibrate")).rejects.toThrow(/notes.json is not a calibration/);
  expect(await readFile(file, "utf8")).toBe("{}");
  await expect(forecast("--calibration", join(folder, "no", "such.json"))).rejects.toThrow(InputError);
  await expect(forecast("--out", join(file, "plots"))).rejects.toThrow(InputError);
  expect(bench.calibrate).not.toHaveBeenCalled();
});

test("a calibration that went wrong does not replace the saved one", async () => {
  const file = join(folder, "kept.json");
  bench.calibrate.mockResolvedValueOnce(regional);
  const first = await forecast("--calibration", file);
  bench.calibrate.mockResolvedValueOnce({ ...regional, links: { ...regional.links, toProxy: [] } });
  await expect(forecast("--calibration", file, "--recalibrate")).rejects.toThrow(/kept.json is unchanged/);
  expect(await forecast("--calibration", file)).toEqual(first);
});

test("a narrow link runs out before the CPU, and the plots say that they are forecasts", async () => {
  bench.verify.mockResolvedValue([trialOf(1, 300, 1.05)]);
  const { answers, rows } = await forecast("--reference", "--proxy-link", "1", "--verify", "--out", folder);
  expect(answers[0].holds.limitedBy).toEqual({ part: "proxy", resource: "link out" });
  expect(rows[0]).toMatchObject({ name: "bandwidth-proxy-256-1", predicted: 1000, measured: 1050 });
  expect(await readFile(join(folder, "capacity-cpu.svg"), "utf8")).toMatch(/100,000.*Forecast, not measured/s);
  expect(await readFile(join(folder, "capacity.html"), "utf8")).toContain("Table I, regional");
});

test("a maximum counts as reached only if that many really played", () => {
  const most = verificationOf(regional, [trialOf(1, 100, 1)], USUAL_LIMITS).maxima[0].forecast.players;
  const { maxima, verdicts } = verificationOf(regional, [trialOf(1, most, 1.25), trialOf(2, 100, 1)], USUAL_LIMITS);
  expect(maxima.slice(0, 3).map(({ measured }) => measured?.reached)).toEqual([true, false, undefined]);
  expect(maxima[0].measured.players).toBeLessThan(most);
  expect(verdicts.map(({ share }) => share)).toEqual([expect.closeTo(0.2), 0, expect.closeTo(0.2)]);
});
