import { createRandom, parseMap, RegionGrid } from "@nearfield/world";
import { describe, expect, test } from "vitest";
import { curveThrough, flowAt } from "../src/curve.ts";
import { heldShare } from "../src/geometry.ts";
import {
  capacityOf,
  demandsOf,
  fit,
  needOf,
  scaledCapacityOf,
  sideAround,
  sideFor,
  sideOf,
  TERM_NAMES,
  USUAL_LIMITS,
  usesOf,
  viewShare,
} from "../src/index.ts";
import { pricesOf } from "../src/least-squares.ts";

const point = (load, messages, payloadBytes = 20 * load) => ({
  load,
  messages,
  payloadBytes,
  headerBytes: 100 * messages,
});
const near = (value, expected, share) => expect(Math.abs(value / expected - 1)).toBeLessThan(share);

describe("geometry", () => {
  const mapOf = (row) => parseMap(`format: 1\nmap\n${`${row}\n`.repeat(128)}`);

  test("an open map is as crowded as a square of its size, and one with walls is more so", () => {
    near(sideOf(mapOf(".".repeat(128))), 128, 0.02);
    near(viewShare(sideOf(mapOf(".".repeat(64) + "#".repeat(64)))), 0.559 * 0.1998, 0.03);
    expect(sideFor(viewShare(300))).toBe(300);
  });

  test("two who start 30 tiles apart see each other only by straying", () => {
    const [map, starts] = [mapOf(".".repeat(128)), [40, 70].map((x) => ({ x, y: 64 }))];
    expect(viewShare(sideAround(map, starts, 4))).toBeLessThan(1e-6);
    expect(viewShare(sideAround(map, starts, 20))).toBeGreaterThan(0.1);
  });

  test("a proxy holds the share of the regions that its players' margins touch", () => {
    const grid = new RegionGrid(512, 512, 16);
    const random = createRandom(1);
    const shares = Array.from({ length: 50 }, () => {
      const places = Array.from({ length: 60 }, () => [512 * random(), 512 * random()]);
      return new Set(places.flatMap(([x, y]) => grid.touching(x - 24, y - 16, x + 24, y + 16))).size / grid.count;
    });
    near(heldShare(512, 60), shares.reduce((sum, share) => sum + share) / 50, 0.03);
  });
});

describe("a link's curve", () => {
  test("pools measurements at about one load, and runs straight between the pools", () => {
    const curve = curveThrough([point(9, 4), point(30, 9), point(11, 6)]);
    expect(curve).toEqual([point(10, 5), point(30, 9)]);
    expect(flowAt(curve, 20).messages).toBe(7);
  });

  test("finds the gap at which packets saturate, and splits a payload that outgrows them", () => {
    const paced = (load) => 1 / (0.04 + 1 / load);
    const curve = [point(10, paced(10)), point(40, paced(40))];
    expect(flowAt(curve, 400).messages).toBeCloseTo(paced(400));
    expect(flowAt(curve, 400).payloadBytes).toBeCloseTo(8000);
    expect(flowAt(curve, 12_000).messages).toBeCloseTo(200);
  });
});

test("least squares finds prices, and none below zero", () => {
  const pricesFor = (total) => pricesOf([1, 2, 5].map((x) => ({ counts: [x, 1], total: total(x), scale: 1 })));
  expect(pricesFor((x) => 3 * x + 2)).toEqual([expect.closeTo(3), expect.closeTo(2)]);
  expect(pricesFor((x) => 8 - x)).toEqual([0, expect.closeTo(16 / 3)]);
});

/** A world with laws of its own, which a fit is not told. */
function sampleOf(sideTiles, shares) {
  const players = shares.reduce((sum, share) => sum + share);
  const inView = (players - 1) * viewShare(sideTiles);
  const task = (perS, us) => ({ perS, bytesPerS: 20 * perS, cores: (perS * us) / 1e6 });
  const processOf = (tasks) => {
    const { fromClient, fromProxy, fromServer, toClient, toProxy, toServer } = tasks;
    const heard = fromClient.perS + fromProxy.perS + fromServer.perS;
    const said = toClient.perS + toProxy.perS + toServer.perS;
    const cores = Object.values(tasks).reduce((sum, { cores }) => sum + cores, 0.02 + (heard + said) * 15e-6);
    return { tasks, cores, wire: { inBytesPerS: 120 * heard, outBytesPerS: 120 * said } };
  };
  const between = (from, to) => (from === to ? 0 : 2 + 0.7 * shares[from] * heldShare(sideTiles, shares[to]));
  const proxies = shares.map((own, at) => {
    const held = own + (players - own) * heldShare(sideTiles, own);
    const total = (read) => shares.reduce((sum, _, other) => sum + read(other), 0);
    const tasks = {
      fromClient: task(2.5 * own, 10),
      toClient: task(own * (2 + inView), 40),
      fromProxy: task(
        total((other) => between(other, at)),
        12,
      ),
      toProxy: task(
        total((other) => between(at, other)),
        50,
      ),
      fromServer: task(40 + 0.1 * own, 12),
      toServer: task(10 + 0.2 * own, 70),
      poll: { ...task(200, 0), cores: (2000 + 15 * held + 30 * own + 4 * own * inView) / 1e6 },
    };
    return { ...processOf(tasks), players: own, inView, held };
  });
  const all = (name) => proxies.reduce((sum, { tasks }) => sum + tasks[name].perS, 0);
  const none = { fromClient: task(0, 0), toClient: task(0, 0), fromServer: task(0, 0), toServer: task(0, 0) };
  const linked = { fromProxy: task(all("toServer"), 20), toProxy: task(all("fromServer"), 60) };
  const server = processOf({ ...none, ...linked, poll: task(100 + players, 60) });
  const clients = { inBytesPerS: 120 * all("toClient"), outBytesPerS: 120 * all("fromClient") };
  return { regionServers: 2, clients, server, proxies };
}

const samples = [
  sampleOf(440, [40, 80, 120]),
  sampleOf(210, [40, 120]),
  sampleOf(210, [80, 240]),
  sampleOf(90, [25, 50]),
  sampleOf(90, [60, 120]),
];
const model = { topology: "regional", machine: "", doubts: [], ...fit("regional", samples) };
const world = { topology: "regional", space: { sideTiles: 512 }, proxies: 4, servers: 1 };

test.each([
  [256, 1, 300],
  [512, 5, 500],
  [1024, 12, 6000],
])("a fit predicts a world that it has not seen: %i², %i proxies, %i players", (sideTiles, proxies, players) => {
  const truth = sampleOf(sideTiles, Array(proxies).fill(players / proxies));
  const { proxy, server } = demandsOf(model, { ...world, space: { sideTiles }, proxies }, players);
  near(proxy.cores, truth.proxies[0].cores, 0.03);
  near(proxy.inBytesPerS, truth.proxies[0].wire.inBytesPerS, 0.03);
  near(proxy.outBytesPerS, truth.proxies[0].wire.outBytesPerS, 0.03);
  near(server.cores, truth.server.cores, 0.1);
});

test("a replica pays for every avatar, and a regional proxy only for those near its players", () => {
  const prices = { ...Object.fromEntries(TERM_NAMES.map((name) => [name, 0])), entityUpdate: 1e6 };
  const avatarsIn = (topology) => {
    const counting = { ...model, topology, prices: { proxy: prices, server: prices } };
    return demandsOf(counting, { ...world, topology, space: { sideTiles: 4096 } }, 400).proxy.cores;
  };
  expect(avatarsIn("replicated")).toBeCloseTo(400);
  expect(avatarsIn("regional")).toBeCloseTo(100 + 300 * heldShare(4096, 100));
});

describe("sizing", () => {
  const fullestAt = (deployment, players) => usesOf(demandsOf(model, deployment, players), USUAL_LIMITS)[0];
  const withLink = (part, bytesPerS) => ({
    ...USUAL_LIMITS,
    linkBytesPerS: { ...USUAL_LIMITS.linkBytesPerS, [part]: bytesPerS },
  });

  test("the capacity is the last number of players that fits", () => {
    const { players, limitedBy } = capacityOf(model, world, USUAL_LIMITS);
    expect(fullestAt(world, players).share).toBeLessThanOrEqual(1);
    expect(fullestAt(world, players + 1).share).toBeGreaterThan(1);
    expect(limitedBy).toEqual({ part: "proxy", resource: "CPU" });
  });

  test.each([
    ["regional", withLink("proxy", 125_000), { part: "proxy", resource: "link out" }],
    ["regional", withLink("player", 500), { part: "player", resource: "link in" }],
    ["client-server", USUAL_LIMITS, { part: "server", resource: "CPU" }],
    ["peer-to-peer", withLink("player", 125_000), { part: "player", resource: "link in" }],
  ])("it names what runs out first (%s, %#)", (topology, limits, limit) => {
    expect(capacityOf(model, { ...world, topology }, limits).limitedBy).toEqual(limit);
  });

  test("what is needed is enough, and one proxy less is not", () => {
    const plan = { topology: "regional", space: { inView: 8 } };
    const need = needOf(model, plan, 20_000, USUAL_LIMITS);
    expect(need.servers).toBeGreaterThan(1);
    expect(fullestAt({ ...plan, ...need }, 20_000).share).toBeLessThanOrEqual(1);
    expect(fullestAt({ ...plan, ...need, proxies: need.proxies - 1 }, 20_000).share).toBeGreaterThan(1);
    expect(needOf(model, { ...plan, topology: "client-server" }, 20_000, USUAL_LIMITS).met).toBe(false);
  });

  test("a world that is seen at its limit has no headroom, whatever the model expected", () => {
    const seen = { players: 400, proxyCores: 0.799_99, serverCores: 0.1 };
    expect(scaledCapacityOf(model, world, seen, USUAL_LIMITS).players).toBe(400);
    expect(scaledCapacityOf(model, world, { ...seen, proxyCores: 0.2 }, USUAL_LIMITS).players).toBeGreaterThan(800);
  });
});
