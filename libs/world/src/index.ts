export { checkMap, type MapReport } from "./check-map.ts";
export { InputError, MapError, TemporaryError } from "./errors.ts";
export { furnish } from "./furnish.ts";
export {
  AVATAR_RADIUS_TILES,
  type GameMap,
  isWalkable,
  MAX_ITEMS,
  MAX_SIDE_TILES,
  MAX_TEAMS,
  type Point,
  Terrain,
  terrainAt,
} from "./game-map.ts";
export { distance, lengthOf, samePlace } from "./geometry.ts";
export { MAX_MAP_TEXT_LENGTH, parseMap } from "./parse-map.ts";
export { parsePathQueries } from "./path-queries.ts";
export { Pathfinder, WAYPOINT_STEPS } from "./pathfinder.ts";
export { createRandom, hashInts } from "./random.ts";
export { FOLLOW_SLACK_TILES, RegionGrid } from "./region-grid.ts";
export { CONTACT_STEP_TILES, FIT_RADIUS, Walls } from "./walls.ts";
