export { checkMap, type MapProblem, type MapReport } from "./check-map.ts";
export { InputError, MapError } from "./errors.ts";
export { furnish } from "./furnish.ts";
export {
  AVATAR_RADIUS_TILES,
  type GameMap,
  isWalkable,
  MAX_ITEMS,
  MAX_SIDE_TILES,
  MAX_TEAMS,
  type MapSettings,
  type Point,
  Terrain,
  terrainAt,
} from "./game-map.ts";
export { MAX_MAP_TEXT_LENGTH, parseMap } from "./parse-map.ts";
export { type PathQuery, parsePathQueries } from "./path-queries.ts";
export { Pathfinder } from "./pathfinder.ts";
export { createRandom, hashInts } from "./random.ts";
export { type Bounds, RegionGrid } from "./region-grid.ts";
export { Walls } from "./walls.ts";
