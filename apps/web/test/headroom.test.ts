import { expect, test } from "vitest";
import { headroomOf } from "../src/admin/headroom.ts";

function censusOf({ players = 100, inView = 4, cores = 0.15, busy = 0.05, topology = "regional" }) {
  const census = { sightings: players * inView, maxPlayers: 200 };
  const proxy = { state: "listed", players, census, recentCpuShare: cores };
  const away = { state: "away", players: 0, census: null, recentCpuShare: null };
  return { topology, widthTiles: 256, heightTiles: 256, proxies: [proxy, proxy, away], processes: [{ busy }] };
}

const most = (world) => headroomOf(censusOf(world)).capacity.players;

test("headroom follows what the processes use now", () => {
  expect(headroomOf(censusOf({}))).toMatchObject({ players: 200, inView: 4, cap: 400 });
  expect(most({})).toBeGreaterThan(most({ cores: 0.3 }));
  expect(most({ cores: 0.3, topology: "replicated" })).toBeGreaterThan(200);
  expect(most({ cores: 0.9 })).toBeLessThan(200);
  expect(most({ inView: 0 })).toBeGreaterThan(200);
  expect(headroomOf(censusOf({ busy: 0.79 })).capacity.limitedBy).toEqual({ part: "server", resource: "CPU" });
});

test("a world that mostly idles is not taken for a fast one", () => {
  const quiet = { players: 6, inView: 1 };
  expect(most({ ...quiet, cores: 0.005, busy: 0.005 })).toBe(most({ ...quiet, cores: 0.02, busy: 0.02 }));
});

test("a world with a few players has no forecast", () => {
  expect(headroomOf(censusOf({ players: 2 }))).toBeUndefined();
});
