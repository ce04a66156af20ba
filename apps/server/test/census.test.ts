import { decodeNotice, NoticeToWorld } from "@nearfield/control";
import { createGame } from "@nearfield/games";
import { WorkMeter } from "@nearfield/runtime";
import { Registry } from "prom-client";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Census } from "../src/census.ts";
import { CensusLog } from "../src/census-log.ts";
import { censusMetrics } from "../src/census-metrics.ts";

const SAID = {
  load: { cpuShare: 0.25, stallMs: 4, residentBytes: 1e8 },
  work: new WorkMeter().reading,
  connections: { webrtc: 1, websocket: 1, relayed: 0 },
  maxPlayers: 100,
  regions: 2,
  avatars: 3,
  sightings: 2,
  overloaded: false,
  fastRecords: 0,
  slowRecords: 0,
  clientRoundTripMs: 20,
  matchRoundTripMs: 80,
  peers: [{ proxy: 1, live: false, roundTripMs: 0 }],
};
const mapText = `format: 1\nmap\n${`${".".repeat(32)}\n`.repeat(32)}`;
const game = createGame({ mapName: "field", mapText, settings: { servers: 2, rules: "treasure" } });

const room = (name, regions = [], fence = 1) => ({ name, fence, busy: 0.1, proxies: 1, regions });

function world() {
  const logs = new Map([[0, new CensusLog()]]);
  const cluster = {
    redis: "connected",
    servers: [
      {
        id: "a",
        busy: 0.2,
        rooms: [room("match-0"), room("server-0", [{ region: 2, avatars: 3, subscribers: [0, 1] }])],
      },
      { id: "b", busy: 0.3, rooms: [room("server-1", [{ region: 1, avatars: 1, subscribers: [0] }])] },
    ],
  };
  const roster = () => ({
    proxies: ["Near", "Far"].map((name, id) => ({ id, name, state: logs.has(id) ? "listed" : "away", players: 2 })),
    players: [
      { name: "Ada", proxy: 0, strikes: ["rate", "reach"] },
      { name: "Bob", proxy: null, strikes: ["rate"] },
    ],
  });
  const census = new Census(
    () => cluster,
    () => ({ game, roster, refused: () => [], logOf: (id) => logs.get(id) }),
  );
  return { census, logs, cluster };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.each([
  { regions: -1 },
  { regions: "<b>" },
  { clientRoundTripMs: null },
  { load: { ...SAID.load, cpuShare: 1e300 } },
  { peers: [{ proxy: 32, live: true, roundTripMs: 1 }] },
  { peers: Array(33).fill(SAID.peers[0]) },
])("a census out of bounds is dropped, and its notice still reads (%#)", (change) => {
  const read = (census) => decodeNotice(NoticeToWorld, Buffer.from(JSON.stringify({ kind: "census", census })));
  expect(read({ ...SAID, extra: "x" })).toEqual({ kind: "census", census: SAID });
  expect(read({ ...SAID, ...change })).toEqual({ kind: "census" });
});

test("the paths' shares are those of the last ten seconds, and never negative", () => {
  const log = new CensusLog();
  for (let second = 0; second <= 30; second++)
    log.hear({ ...SAID, fastRecords: 9 * second, slowRecords: Math.min(second, 25) });
  expect(log.recentRecords).toEqual({ fast: 90, slow: 5 });
  log.hear(SAID);
  expect(log.recentRecords).toEqual({ fast: 0, slow: 0 });
});

test("a proxy that stops reporting is silent, and one that hangs up is away, each with no stale figure", () => {
  const { census, logs } = world();
  logs.get(0).hear(SAID);
  expect(census.view().proxies).toMatchObject([
    { state: "listed", census: SAID, strikes: 2 },
    { state: "away", silentSeconds: null },
  ]);
  vi.advanceTimersByTime(4000);
  expect(census.view().proxies[0]).toMatchObject({ state: "silent", silentSeconds: 4, census: null });
  logs.get(0).hear(SAID);
  vi.advanceTimersByTime(1000);
  logs.delete(0);
  vi.advanceTimersByTime(60_000);
  expect(census.view().proxies[0]).toMatchObject({ state: "away", silentSeconds: 61, census: null });
});

test("a process that dies unwatched is shown for ten minutes, and its server until another adopts it", () => {
  const { census, cluster } = world();
  vi.advanceTimersByTime(1000);
  cluster.servers.pop();
  vi.advanceTimersByTime(5000);
  expect(census.view()).toMatchObject({
    processes: [
      { id: "b", state: "gone", silentSeconds: 5 },
      { id: "a", state: "running" },
    ],
    servers: [{ process: "a", regions: 2, avatars: 3, subscriptions: 2 }, { process: null }],
    regions: [{ region: 2 }],
  });
  cluster.servers[0].rooms.push(room("server-1", [], 2));
  vi.advanceTimersByTime(600_000);
  expect(census.view()).toMatchObject({ processes: [{ id: "a" }], servers: [{ process: "a" }, { process: "a" }] });
});

test("the metrics name proxies and servers, no player, and drop a dead proxy's figures", async () => {
  const { census, logs } = world();
  const registry = new Registry();
  const show = censusMetrics(registry);
  const scrape = () => {
    show(census.view());
    return registry.metrics();
  };
  logs.get(0).hear({ ...SAID, fastRecords: 7 });
  await scrape();
  const text = await scrape();
  expect(text).toContain('nearfield_world_proxy_fast_records_total{proxy="Near"} 7\n');
  expect(text).toContain('nearfield_world_proxy_match_round_trip_seconds{proxy="Near"} 0.08\n');
  expect(text).toContain('nearfield_world_server_avatars{server="0"} 3\n');
  expect(text).not.toContain("Ada");
  logs.delete(0);
  expect(await scrape()).toContain('nearfield_world_proxy_up{proxy="Near"} 0\n');
  expect(await scrape()).not.toContain("cpu_ratio{");
});
