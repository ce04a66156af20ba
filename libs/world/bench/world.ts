// Usage: node libs/world/bench/world.ts MAP_FILE...
// With `--child MAP_FILE` it prints that map's figures as JSON, which is how `nearfield bench maps` runs it.
// A file's routes are the rows of the .scen file beside it, or else seeded pairs of places.
// All figures are CPU time of the main thread. Each map gets a new process, so that "first" means before the JIT.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { parse } from "node:path";
import {
  createRandom,
  distance,
  furnish,
  type GameMap,
  Pathfinder,
  type Point,
  parseMap,
  parsePathQueries,
  Walls,
} from "../src/index.ts";

const STEP_TILES = 0.16;
const SHORT_ROUTE_TILES = 12;

interface Trip {
  readonly from: Point;
  readonly to: Point;
}

function span({ from, to }: Trip): number {
  return distance(from, to);
}

function cpuMs(work: () => unknown): number {
  // Linux brings a thread's account up to date when the process's is read; otherwise only on a scheduler tick.
  const now = (): number => {
    process.cpuUsage();
    const { user, system } = process.threadCpuUsage();
    return (user + system) / 1000;
  };
  const start = now();
  work();
  return now() - start;
}

function longTrips(file: string, map: GameMap): Trip[] {
  if (existsSync(`${file}.scen`)) return parsePathQueries(readFileSync(`${file}.scen`, "utf8"), map);
  const random = createRandom(1);
  const place = () => map.treasures[Math.floor(random() * map.treasures.length)] as Point;
  return Array.from({ length: 500 }, () => ({ from: place(), to: place() }));
}

function shortRouteUs(map: GameMap, pathfinder: Pathfinder): number {
  const random = createRandom(2);
  const near = (value: number) => value + (2 * random() - 1) * SHORT_ROUTE_TILES;
  const trips = Array.from({ length: 10_000 }, (_, index): Trip => {
    const from = map.treasures[index % map.treasures.length] as Point;
    return { from, to: { x: near(from.x), y: near(from.y) } };
  });
  const routeAll = () => trips.map(({ from, to }) => pathfinder.route(from, to).length);
  routeAll();
  return (cpuMs(routeAll) * 1000) / trips.length;
}

/** Avatars walk blindly and turn every 1.5 s, so they spend more time against walls than players do. */
function slideNs(map: GameMap, walls: Walls): number {
  const random = createRandom(3);
  const legs = 20_000;
  const ticksPerLeg = 38;
  const avatars = map.spawns.map(({ x, y }) => ({ x, y }));
  const walkAll = () => {
    for (let leg = 0; leg < legs; leg++) {
      const avatar = avatars[leg % avatars.length] as { x: number; y: number };
      const angle = 2 * Math.PI * random();
      const dx = STEP_TILES * Math.cos(angle);
      const dy = STEP_TILES * Math.sin(angle);
      for (let tick = 0; tick < ticksPerLeg; tick++) walls.slide(avatar.x, avatar.y, dx, dy, avatar);
    }
  };
  walkAll();
  return (cpuMs(walkAll) * 1e6) / (legs * ticksPerLeg);
}

/** The longest route as a multiple of the shortest grid path, over every tenth trip. */
function worstStretch(trips: Trip[], pathfinder: Pathfinder): number {
  const stretch = ({ from, to }: Trip): number => {
    const route = pathfinder.route(from, to);
    const length = route.reduce((sum, point, leg) => sum + span({ from: route[leg - 1] ?? from, to: point }), 0);
    return length && length / pathfinder.gridLength(from, to);
  };
  return Math.max(...trips.filter((_, index) => index % 10 === 0).map(stretch));
}

function measure(file: string): Record<string, number> {
  const text = readFileSync(file, "utf8");
  let map!: GameMap;
  const parseMs = cpuMs(() => {
    map = parseMap(text);
  });
  const furnishMs = cpuMs(() => {
    map = furnish(map, { seed: 1, teams: 4 });
  });
  const walls = new Walls(map);
  const pathfinder = new Pathfinder(map, walls);
  const trips = longTrips(file, map).sort((a, b) => span(b) - span(a));
  const routeMs = ({ from, to }: Trip) => cpuMs(() => pathfinder.route(from, to));

  const firstRouteMs = routeMs(trips[0] as Trip);
  const warmMs = cpuMs(() => pathfinder.warm());
  const times = trips.map(routeMs);
  return {
    parseMs,
    furnishMs,
    firstRouteMs,
    warmMs,
    meanRouteMs: times.reduce((sum, time) => sum + time) / times.length,
    worstRouteMs: Math.max(...times),
    shortRouteUs: shortRouteUs(map, pathfinder),
    slideNs: slideNs(map, walls),
    worstStretch: worstStretch(trips, pathfinder),
  };
}

const [first, ...rest] = process.argv.slice(2);
if (first === "--child") {
  console.log(JSON.stringify(measure(rest[0] as string), (_, value) => Number(value.toFixed?.(2)) || value));
} else {
  const inNewProcess = (file: string) =>
    JSON.parse(execFileSync(process.execPath, [import.meta.filename, "--child", file], { encoding: "utf8" }));
  console.table(Object.fromEntries(process.argv.slice(2).map((file) => [parse(file).name, inNewProcess(file)])));
}
