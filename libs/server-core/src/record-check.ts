import { distance, type Game, type MotionRecord, type Track } from "@nearfield/rules";

const TOLERANCE_TILES = 0.01;
/** Clients count in twos. */
const NEXT_SEQ = 2;

/** Whether a record from a proxy stands where the records before it lead. A proxy is trusted no more than a client. */
export function follows(game: Game, track: Track, record: MotionRecord): boolean {
  const { newest } = track;
  // The position of one from an older epoch is worked out here anyway, and an older one decides nothing that is left.
  if (record.epoch < newest.epoch || record.seq <= newest.seq) return true;
  if (record.tick < newest.tick) return false;
  if (record.seq - newest.seq <= NEXT_SEQ) return distance(record, track.positionAt(record.tick)) <= TOLERANCE_TILES;
  // One in between may still be on its way through another server, so only the walking speed can be checked.
  const reachTiles = (record.tick - newest.tick) * game.stepTiles * 1.01 + TOLERANCE_TILES;
  return distance(record, newest) <= reachTiles && game.walls.fits(record.x, record.y);
}
