import { isSeen } from "@nearfield/client-core";
import { type Cursor, distance, inView, isAlive, WALK_TILES_PER_S } from "@nearfield/rules";
import type { Measures } from "../metrics/measures.ts";
import type { Actor, Stage } from "../stage.ts";

export const FRAME_MS = 1000 / 60;
const WATCH_FRAMES = 30;
/** The avatar's own player and up to this many others are watched. */
const OTHER_VIEWERS = 4;
/** Further inside the view than two avatars can part while they are watched. */
const WELL_INSIDE_TILES = -4;

type Cause = keyof Measures["jumpTiles"];

interface Watch {
  readonly cause: Cause;
  readonly avatar: number;
  readonly viewer: Actor;
  readonly life: number;
  readonly viewerLife: number;
  readonly wellInside: boolean;
  readonly at: Cursor;
  framesLeft: number;
}

/** Follows an avatar frame by frame on several screens, for half a second after something that should not show. */
export class JumpWatch {
  private readonly stage: Stage;
  private readonly measures: Measures;
  private readonly random: () => number;
  private readonly starting: { readonly cause: Cause; readonly subject: Actor }[] = [];
  private watches: Watch[] = [];

  constructor(stage: Stage, measures: Measures, random: () => number) {
    this.stage = stage;
    this.measures = measures;
    this.random = random;
  }

  /** Late turns move a shown avatar too, so a control is watched alongside to tell what is ordinary. */
  follow(cause: Exclude<Cause, "control">, subject: Actor): void {
    const { actors } = this.stage;
    const control = actors[Math.floor(this.random() * actors.length)] as Actor;
    this.starting.push({ cause, subject }, { cause: "control", subject: control });
  }

  frame(): void {
    if (this.watches.length > 0) this.watches = this.watches.filter((watch) => this.advance(watch));
    for (const { cause, subject } of this.starting.splice(0)) this.start(cause, subject);
  }

  private start(cause: Cause, subject: Actor): void {
    const { actors } = this.stage;
    const { avatar } = subject.host.core.client.player;
    this.watch(cause, avatar, subject);
    const first = Math.floor(this.random() * actors.length);
    for (let step = 0, found = 0; step < actors.length && found < OTHER_VIEWERS; step++) {
      const viewer = actors[(first + step) % actors.length] as Actor;
      if (viewer !== subject && this.watch(cause, avatar, viewer)) found++;
    }
  }

  private watch(cause: Cause, avatar: number, viewer: Actor): boolean {
    const { client } = viewer.host.core;
    if (!client.sightings.has(avatar) || viewer.gone) return false;
    const at: Cursor = { x: 0.5, y: 0.5 };
    const focus: Cursor = { x: 0.5, y: 0.5 };
    const life = this.locate(viewer, avatar, at);
    const viewerLife = this.locate(viewer, client.player.avatar, focus);
    if (life === undefined || viewerLife === undefined || !inView(focus, at, 0)) return false;
    // A respawn moves an avatar, or a whole view, on purpose.
    const wellInside = isAlive(life) && isAlive(viewerLife) && inView(focus, at, WELL_INSIDE_TILES);
    this.watches.push({ cause, avatar, viewer, life, viewerLife, wellInside, at, framesLeft: WATCH_FRAMES });
    return true;
  }

  private advance(watch: Watch): boolean {
    const { cause, viewer, at } = watch;
    const { client } = viewer.host.core;
    const before = { x: at.x, y: at.y };
    const life = this.locate(viewer, watch.avatar, at);
    if (life === undefined) {
      const sameView = client.playing && client.player.self?.track.newest.life === watch.viewerLife;
      if (watch.wellInside && sameView && cause !== "control") this.measures.counts.blinks++;
    }
    if (life !== watch.life) return false;
    this.measures.jumpTiles[cause].add(Math.max(0, distance(before, at) - (WALK_TILES_PER_S * FRAME_MS) / 1000));
    return --watch.framesLeft > 0;
  }

  /** Returns the avatar's life if the viewer shows it. */
  private locate({ host }: Actor, avatar: number, out: Cursor): number | undefined {
    const { client } = host.core;
    const sighting = client.sightings.get(avatar);
    if (!isSeen(sighting)) return undefined;
    sighting.shownAt(sighting.track, client.matchMs(host.nowMs), this.stage.game.tickMs, out);
    return sighting.track.newest.life;
  }
}
