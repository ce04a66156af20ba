/** The maps that both sides walk on. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { GameSpec } from "@nearfield/rules";
import { furnish, MAX_ITEMS, type Point, parseMap } from "@nearfield/world";
import { arenaFor } from "./load/duels.ts";
import { ROOT } from "./rig/rig.ts";

export const SPREAD = { players: 500, sideTiles: 256 };
export const CROWD = { players: 200, sideTiles: 40 };

/** The shipped maps behind the `-small` and `-large` rows. */
export const MAPS_BY_SIZE = { small: "meadow", large: "wilds" };

export interface Ground {
  readonly spec: GameSpec;
  readonly sideTiles: number;
  /** One for each player. The map itself holds as many of them as its format allows. */
  readonly spawns: readonly Point[];
}

export function shippedMapFile(name: string): string {
  return join(ROOT, "maps", `${name}.map`);
}

function textOf(rows: readonly string[][]): string {
  return ["format: 1", "map", ...rows.map((row) => row.join(""))].join("\n");
}

/** The peer has no items, so this map has as few as a map can: one. */
function groundOf(rows: string[][], players: number): Ground {
  const bare = parseMap(textOf(rows));
  const places = new Map<string, Point>();
  for (let seed = 1; places.size <= players && seed <= players + 1; seed++) {
    for (const place of furnish(bare, { seed, teams: 1 }).treasures) places.set(`${place.x} ${place.y}`, place);
  }
  const marked = [...places.values()].slice(0, players + 1);
  for (const [index, { x, y }] of marked.slice(0, MAX_ITEMS.spawns + 1).entries()) {
    rows[Math.floor(y)]?.splice(Math.floor(x), 1, index === 0 ? "$" : "S");
  }
  const settings = { rules: "treasure", matchSeconds: 3600, maxPlayers: 2 * players } as const;
  return {
    spec: { mapName: "bench", mapText: textOf(rows), settings },
    sideTiles: rows.length,
    spawns: marked.slice(1),
  };
}

function square(sideTiles: number, tileAt: (x: number, y: number) => string): string[][] {
  return Array.from({ length: sideTiles }, (_, y) => Array.from({ length: sideTiles }, (_, x) => tileAt(x, y)));
}

function rowsOf(name: string): string[] {
  const text = readFileSync(shippedMapFile(name), "utf8");
  return (text.split(/^map\r?\n/m)[1] ?? "").trim().split(/\r?\n/);
}

/** The top left corner of a shipped map, which repeats if it is too small. */
export function cornerGround(name: string, sideTiles: number, players: number): Ground {
  const rows = rowsOf(name);
  return groundOf(
    square(sideTiles, (x, y) => rows[y % rows.length]?.[x % rows.length] ?? "."),
    players,
  );
}

/** As much of the wilds as holds these players at the density of 500 on 256². */
export function spreadGround(players: number): Ground {
  const sideTiles = Math.max(CROWD.sideTiles, Math.round(SPREAD.sideTiles * Math.sqrt(players / SPREAD.players)));
  return cornerGround("wilds", sideTiles, players);
}

export function crowdGround(players: number): Ground {
  return groundOf(
    square(CROWD.sideTiles, () => "."),
    players,
  );
}

/** Open ground for a battle, with a base above the duels and one below. Nobody goes near its flag or its potion. */
export function duelGround(players: number): Pick<Ground, "spec"> {
  const { width, height } = arenaFor(players);
  const middle = Math.floor(width / 2);
  const markers: Record<string, string> = {
    [`${middle} 3`]: "1",
    [`${middle} ${height - 5}`]: "2",
    "0 0": "F",
    "1 0": "P",
  };
  const rows = Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => markers[`${x} ${y}`] ?? "."),
  );
  const settings = { rules: "battle", matchSeconds: 3600, maxPlayers: 2 * players } as const;
  return { spec: { mapName: "duels", mapText: textOf(rows), settings } };
}
