import type { Case, OwnerCommand } from "@nearfield/protocol";
import {
  distance,
  type Game,
  isWalkable,
  type MotionRecord,
  POSITION_TOLERANCE_TILES,
  SEQ_STEP,
  SEQS_PER_TICK,
  type Track,
} from "@nearfield/rules";
import type { Audiences } from "./audiences.ts";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";

/** A record this late follows an outage, after which a fresh base brings all holders to agree. */
const OUTAGE_MS = 2000;

/** Whether a record from a proxy stands where the records before it lead. A proxy is trusted no more than a client. */
function follows(game: Game, track: Track, record: MotionRecord): boolean {
  const { newest } = track;
  // The position of one from an older epoch is worked out here anyway, and an older one decides nothing that is left.
  if (record.epoch < newest.epoch || record.seq <= newest.seq) return true;
  if (!isWalkable(game, newest, record, POSITION_TOLERANCE_TILES)) return false;
  // If one in between may still be on its way through another server, only the walking speed can be checked.
  if (record.seq - newest.seq > SEQ_STEP) return game.walls.fits(record.x, record.y);
  return distance(record, track.positionAt(record.tick)) <= POSITION_TOLERANCE_TILES;
}

/** Adds a proxy's record to its avatar's track, and relays it. An unsound one is put where the avatar really is. */
export function acceptRecord(
  context: Context,
  audiences: Audiences,
  body: Body,
  ownerCommand: Case<OwnerCommand, "record">,
  earliestTick: number,
): void {
  const { game, tick } = context;
  const { record: said, delivered, proxy } = ownerCommand;
  const { id: avatar, track } = body;
  body.unheard = false;
  if (said.epoch > track.newest.epoch || said.life !== body.vitals.life) return;
  if (said.seq > context.latestTick * SEQS_PER_TICK) return;
  const backdated = said.seq > track.newest.seq && said.tick < earliestTick;
  const sound = !backdated && said.tick <= context.latestTick && follows(game, track, said);
  const soundTick = Math.max(track.newest.tick, backdated ? tick : Math.min(said.tick, tick));
  const record = sound ? said : { ...said, tick: soundTick, ...track.positionAt(soundTick) };
  const added = track.add(record);
  if (added && record.tick < tick) body.jumpedTick = tick;
  if (!sound || (added && record.tick < tick - game.ticks(OUTAGE_MS))) body.needsBase = true;
  if (body.needsBase) body.wake(tick);
  if (!sound) context.onEvent?.({ type: "unsound", avatar, proxy });
  // Even a known record: each copy comes with its own list of who has it.
  audiences.relay(body, { type: "record", avatar, record }, delivered);
}
