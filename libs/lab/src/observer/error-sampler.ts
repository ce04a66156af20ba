import { isSeen } from "@nearfield/client-core";
import { type Cursor, inView, isAlive, lengthOf } from "@nearfield/rules";
import type { PositionErrors } from "../metrics/position-errors.ts";
import type { Actor, Stage } from "../stage.ts";
import { ownedAvatars } from "./truth.ts";

/** A moment is judged this long after it, when it is settled and before a handoff can have left it behind. */
const FINAL_AFTER_MS = 1000;
/** Avatar, life, held x and y, shown x and y. */
const FIELDS = 6;

interface View {
  readonly viewer: number;
  readonly proxy: number;
  readonly sightings: number[];
}

interface Stood extends Cursor {
  readonly life: number;
}

/** Notes what viewers hold at a moment, and later compares it with what the owners say of that moment. */
export class ErrorSampler {
  private readonly stage: Stage;
  private readonly errors: PositionErrors;
  private readonly moments: { readonly matchMs: number; readonly views: View[] }[] = [];

  constructor(stage: Stage, errors: PositionErrors) {
    this.stage = stage;
    this.errors = errors;
  }

  sample(viewers: readonly Actor[]): void {
    if (viewers.length === 0) return;
    this.moments.push({ matchMs: this.stage.matchMs, views: viewers.map((actor) => this.viewOf(actor)) });
  }

  judge(): void {
    const { moments, stage } = this;
    for (let moment = moments[0]; moment && stage.matchMs - moment.matchMs >= FINAL_AFTER_MS; moment = moments[0]) {
      moments.shift();
      const stood = this.stoodAt(moment.matchMs / stage.game.tickMs);
      const living = [...stood.values()].filter(({ life }) => isAlive(life));
      for (const view of moment.views) this.compare(view, stood, living);
    }
  }

  private viewOf({ host, proxy }: Actor): View {
    const { client } = host.core;
    const { tickMs } = this.stage.game;
    const matchMs = client.matchMs(host.nowMs);
    const held: Cursor = { x: 0.5, y: 0.5 };
    const shown: Cursor = { x: 0.5, y: 0.5 };
    const sightings: number[] = [];
    for (const sighting of client.sightings.values()) {
      if (sighting.own || !isSeen(sighting)) continue;
      const { track } = sighting;
      track.between(matchMs / tickMs, held);
      sighting.shownAt(track, matchMs, tickMs, shown);
      sightings.push(sighting.id, track.newest.life, held.x, held.y, shown.x, shown.y);
    }
    return { viewer: client.player.avatar, proxy, sightings };
  }

  private stoodAt(ticks: number): Map<number, Stood> {
    const stood = new Map<number, Stood>();
    for (const { id, track } of ownedAvatars(this.stage).values()) {
      const record = track.recordAt(Math.floor(ticks));
      if (record.tick > ticks) continue;
      const at = { x: 0.5, y: 0.5, life: record.life };
      track.between(ticks, at);
      stood.set(id, at);
    }
    return stood;
  }

  private compare({ viewer, proxy, sightings }: View, stood: Map<number, Stood>, living: readonly Stood[]): void {
    const focus = stood.get(viewer);
    if (!focus) return;
    let missing = 0;
    for (const other of living) if (other !== focus && inView(focus, other, 0)) missing++;
    for (let index = 0; index < sightings.length; index += FIELDS) {
      const truth = stood.get(sightings[index] as number);
      if (!truth || truth.life !== sightings[index + 1] || !isAlive(truth.life) || !inView(focus, truth, 0)) continue;
      const heldTiles = lengthOf(
        (sightings[index + 2] as number) - truth.x,
        (sightings[index + 3] as number) - truth.y,
      );
      const shownTiles = lengthOf(
        (sightings[index + 4] as number) - truth.x,
        (sightings[index + 5] as number) - truth.y,
      );
      this.errors.add(viewer, proxy, heldTiles, shownTiles);
      missing--;
    }
    this.errors.addMissing(missing);
  }
}
