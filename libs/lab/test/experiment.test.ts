import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { checkExtension, type Experiment, METRICS, type TraceEvent } from "../src/index.ts";
import { finish, shipped } from "./shipped.ts";

const SMALL = { map: "duel", players: 8, warmupSeconds: 3, seconds: 8 };

function digestOf(experiment: Experiment, stepMs: number): string {
  const hash = createHash("sha256");
  const { network } = experiment.stage;
  network.onDeliver = (from, to, bytes) => hash.update(`${network.nowMs} ${from.address} ${to.address}`).update(bytes);
  while (!experiment.done) {
    experiment.runFor(stepMs);
    experiment.metrics();
  }
  return hash.update(JSON.stringify(experiment.result())).digest("hex");
}

describe("an experiment", () => {
  it("gives the same bytes for the same seed, however it is stepped and watched", () => {
    const chaos = { ...SMALL, quietSeconds: 0 };
    const digest = digestOf(shipped("chaos", chaos), Number.POSITIVE_INFINITY);
    expect(digestOf(shipped("chaos", chaos, { onTrace: () => {} }), 333)).toBe(digest);
    expect(digestOf(shipped("chaos", { ...chaos, seed: 2 }), 333)).not.toBe(digest);
  });

  it("counts nothing of the warm-up, and reports exactly the metrics that it lists", () => {
    const experiment = shipped("world", SMALL);
    experiment.runFor(2990);
    expect(experiment.metrics()).toMatchObject({ turnsSeen: 0, turnDelayMeanMs: null, clientUpBytesPerS: null });
    const { metrics, details } = finish(experiment);
    expect(metrics.turnsSeen).toBeGreaterThan(0);
    expect(details.measuredSeconds).toBe(8);
    expect(Object.keys(metrics)).toEqual(METRICS.map(({ name }) => name));
  });

  it("follows its schedule of modes, cells and networks", () => {
    const schedule = [
      { atSeconds: 2, mode: "server" },
      { atSeconds: 4, authority: { pickup: "client" } },
      { atSeconds: 6, network: { extraServerMs: 1000 } },
    ];
    const events: TraceEvent[] = [];
    const experiment = shipped(
      "world",
      { ...SMALL, seconds: 12, schedule },
      { onTrace: (event) => events.push(event) },
    );
    finish(experiment);
    const leastDelayMs = (fromMs: number, toMs: number) =>
      Math.min(...events.flatMap((e) => (e.type === "seen" && e.atMs > fromMs && e.atMs < toMs ? e.delayMs : [])));
    expect(leastDelayMs(3000, 5000)).toBeLessThan(100);
    expect(leastDelayMs(11_000, 15_000)).toBeGreaterThan(1000);
    for (const { host } of experiment.stage.actors) {
      expect(host.core.client.authority).toMatchObject({ movement: "server", pickup: "client" });
    }
  });

  it("takes a change of network while it runs, and refuses one that makes no sense", () => {
    const experiment = shipped("world", { ...SMALL, proxySites: ["London"] });
    experiment.setNetwork({ lastMileMs: 80 });
    expect(() => experiment.setNetwork({ loss: 2 })).toThrow("loss");
    const { metrics } = finish(experiment);
    expect(metrics.turnDelayLimitMeanMs).toBe(80);
    expect(metrics.turnDelayMeanMs).toBeGreaterThanOrEqual(79.99);
  });

  it("keeps a crowd inside its arena", () => {
    const experiment = shipped("crowd", { players: 24, warmupSeconds: 3, seconds: 8 });
    const places: { x: number; y: number }[] = [];
    while (!experiment.done) {
      experiment.runFor(500);
      for (const { core } of experiment.stage.servers) for (const { x, y } of core.avatars) places.push({ x, y });
    }
    for (const values of [places.map(({ x }) => x), places.map(({ y }) => y)]) {
      expect(Math.max(...values) - Math.min(...values)).toBeGreaterThan(15);
      expect(Math.max(...values) - Math.min(...values)).toBeLessThan(40);
    }
  });

  it("sees a jump on a client that does not smooth", () => {
    const jumpOf = (smooth: boolean) => {
      const experiment = shipped("world", { ...SMALL, behaviour: "wanderer", map: "meadow", rules: "treasure" });
      while (!experiment.done) {
        experiment.runFor(100);
        if (smooth) continue;
        for (const { host } of experiment.stage.actors) {
          for (const sighting of host.core.client.sightings.values()) {
            sighting.shownAt = (track, matchMs, tickMs, out) => track.between(matchMs / tickMs, out);
          }
        }
      }
      return experiment.metrics().authorityJumpMaxTiles as number;
    };
    expect(jumpOf(false)).toBeGreaterThan(2 * jumpOf(true));
  });
});

describe("an extension", () => {
  it("decides who gets a lease", () => {
    const hunt = { ...SMALL, map: "meadow", rules: "treasure" };
    const extension = { policy: { leaseTicks: () => 0 } };
    expect(finish(shipped("world", hunt)).metrics.clientAuthorityShare).toBeGreaterThan(0.1);
    expect(finish(shipped("world", hunt, { extension })).metrics.clientAuthorityShare).toBe(0);
  });

  it("may lend for ever", () => {
    const extension = { policy: { leaseTicks: () => Number.POSITIVE_INFINITY } };
    expect(finish(shipped("world", SMALL, { extension })).metrics.clientAuthorityShare).toBeGreaterThan(0);
  });

  it.each(["leaseTicks", "winner"])("is told if its %s returns nothing", (name) => {
    const extension = checkExtension({ policy: { [name]() {} } });
    expect(() => finish(shipped("race", { players: 4, trials: 2 }, { extension }))).toThrow(`policy.${name}`);
  });

  it.each([
    [undefined, "default export"],
    [{ metrics: Array(2).fill({ name: "mine", unit: "", definition: "", create() {} }) }, "the same name"],
    [{ polcy: {} }, "polcy"],
    [{ behaviours: { idle: 3 } }, "behaviours.idle: expected a function"],
    [{ metrics: [{ name: "pickups", unit: "", definition: "", create() {} }] }, "metrics.0.name: a built-in"],
  ])("is refused if it is %j", (value, message) => {
    expect(() => checkExtension(value)).toThrow(message);
  });
});
