import {
  angleOf,
  angleTo,
  type Cursor,
  isAlive,
  lengthOf,
  type Profile,
  type Track,
  type Vitals,
} from "@nearfield/rules";

const ERROR_DECAY_MS = 100;
/** Further than this is a respawn or a return from an outage, and gliding there would mislead. */
const JUMP_TILES = 5;
const AIM_HOLD_TICKS = 8;

const before: Cursor = { x: 0.5, y: 0.5 };
const after: Cursor = { x: 0.5, y: 0.5 };

/** An avatar in view. Its three parts arrive separately, and it is shown once all are here. */
export class Sighting {
  readonly id: number;
  /** It is this player's avatar. */
  own = false;
  profile: Profile | undefined;
  vitals: Vitals | undefined;
  /** The state in its vitals, by the game's own names. */
  state: Readonly<Record<string, unknown>> = {};
  track: Track | undefined;
  /** How far its virtual collision area reaches past its body. */
  marginTiles = 0;
  /** For the lookout. */
  lookTick = -1;
  private facing = Math.PI / 2;
  private aimUntilTick = 0;
  private errorX = 0;
  private errorY = 0;
  private errorSinceMs = 0;
  private errorDecayMs = ERROR_DECAY_MS;

  constructor(id: number) {
    this.id = id;
  }

  /** A proxy's word of a death comes before the server's record of it. */
  get alive(): boolean {
    return isAlive(this.track?.newest.life ?? 0) && isAlive(this.vitals?.life ?? 0);
  }

  /** Applies a change to the track at once, and lets only the visible error decay. Returns how far it moved. */
  revise(track: Track, matchMs: number, tickMs: number, change: () => void, decayMs = ERROR_DECAY_MS): number {
    const { life } = track.newest;
    track.between(matchMs / tickMs, before);
    change();
    track.between(matchMs / tickMs, after);
    const movedTiles = lengthOf(before.x - after.x, before.y - after.y);
    if (movedTiles === 0) return 0;
    const share = this.errorShare(matchMs);
    const jumped = movedTiles > JUMP_TILES || (track.newest.life !== life && isAlive(track.newest.life));
    this.errorX = jumped ? 0 : this.errorX * share + before.x - after.x;
    this.errorY = jumped ? 0 : this.errorY * share + before.y - after.y;
    this.errorSinceMs = matchMs;
    this.errorDecayMs = decayMs;
    return movedTiles;
  }

  shownAt(track: Track, matchMs: number, tickMs: number, out: Cursor): void {
    const share = this.errorShare(matchMs);
    track.between(matchMs / tickMs, out);
    out.x += this.errorX * share;
    out.y += this.errorY * share;
  }

  aim(facing: number, tick: number): void {
    this.facing = facing;
    this.aimUntilTick = tick + AIM_HOLD_TICKS;
  }

  facingAt(track: Track, tick: number, at: Cursor): number {
    const intent = track.intentAt(tick);
    if (tick < this.aimUntilTick || intent.kind === "stop") return this.facing;
    this.facing = intent.kind === "heading" ? angleOf(intent.heading) : angleTo(at, intent.next);
    return this.facing;
  }

  private errorShare(matchMs: number): number {
    return Math.max(0, 1 - (matchMs - this.errorSinceMs) / this.errorDecayMs);
  }
}

export type Seen = Sighting & { profile: Profile; vitals: Vitals; track: Track };

export function isSeen(sighting: Sighting | undefined): sighting is Seen {
  return sighting?.profile !== undefined && sighting.vitals !== undefined && sighting.track !== undefined;
}
