/** Turn delay, hit delay and position error, measured the same way on both sides. All players share this process's clock. */
import { Mean, TurnDelays } from "@nearfield/lab";
import { type Blow, distance, inView, type MotionRecord } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { HitDelays, type HitFigures } from "./hit-delays.ts";

export const LOOK_MS = 190;

export interface Watched {
  readonly avatar: number;
  readonly playing: boolean;
  /** Odd while it is dead. */
  readonly life: number;
  /** Delay and error are measured as these players see them. */
  readonly observer: boolean;
  /** Where this player holds an avatar to be now, its own included, before any smoothing. */
  placeOf(avatar: number, nowMs: number): Point | undefined;
}

export interface Quality extends HitFigures {
  readonly turnDelayMeanMs: number;
  readonly turnDelayP99Ms: number;
  /** From where an avatar's own player has it to where a viewer has it. */
  readonly positionErrorTiles: number;
  readonly turnsSeen: number;
  readonly avatarsInView: number;
  /** Of the avatars within a view, the share that its player did not hold. */
  readonly missingShare: number;
}

class Window {
  readonly turns = new TurnDelays(() => 0);
  readonly hits = new HitDelays();
  readonly error = new Mean();
  readonly missing = new Mean();
  readonly inView = new Mean();
}

export class Watch {
  readonly players: Watched[] = [];
  /** A window goes on hearing of its turns and blows after the next has begun. */
  #windows: Window[] = [];
  #current: Window | undefined;

  begin(nowMs: number): void {
    this.#current = new Window();
    this.#windows.push(this.#current);
    this.look(nowMs);
  }

  end(): void {
    this.#current = undefined;
  }

  turned(avatar: number, record: MotionRecord, nowMs: number): void {
    this.#current?.turns.sent(avatar, record, nowMs);
  }

  saw(viewer: number, avatar: number, record: Pick<MotionRecord, "seq" | "life">, nowMs: number): void {
    for (const { turns } of this.#windows) turns.saw(viewer, avatar, record, nowMs);
  }

  swung(blow: Blow, nowMs: number): void {
    this.#current?.hits.swung(blow, nowMs);
  }

  held(viewer: number, blow: Blow, nowMs: number): void {
    for (const { hits } of this.#windows) hits.held(viewer, blow, nowMs);
  }

  revoked(viewer: number, blow: Blow): void {
    for (const { hits } of this.#windows) hits.revoked(viewer, blow);
  }

  /** Call it every `LOOK_MS`, which is out of step with the ticks. */
  look(nowMs: number): void {
    if (this.#windows.length === 0) return;
    const placed = this.players.flatMap((player) => {
      const at = player.playing ? player.placeOf(player.avatar, nowMs) : undefined;
      return at ? [{ player, at }] : [];
    });
    for (const { turns } of this.#windows) {
      for (const { player, at } of placed) {
        turns.place(player.avatar, 0, at, player.life);
        if (!player.observer) turns.remove(player.avatar);
      }
      turns.expire(nowMs);
    }
    const window = this.#current;
    if (!window) return;
    for (const viewer of placed.filter(({ player }) => player.observer)) {
      const others = placed.filter((other) => other !== viewer && inView(viewer.at, other.at, 0));
      window.inView.add(others.length);
      for (const { player, at } of others) {
        const held = viewer.player.placeOf(player.avatar, nowMs);
        window.missing.add(held ? 0 : 1);
        if (held) window.error.add(distance(held, at));
      }
    }
  }

  /** The windows so far. A turn that is still awaited counts with the time that it has waited. */
  take(nowMs: number): Quality[] {
    return this.#windows.splice(0).map(({ turns, hits, error, missing, inView }) => {
      turns.finish(nowMs);
      const { turnDelayMeanMs, turnDelayP99Ms, turnsSeen } = turns.metrics();
      return {
        ...hits.figures(nowMs),
        turnDelayMeanMs: turnDelayMeanMs ?? Number.NaN,
        turnDelayP99Ms: turnDelayP99Ms ?? Number.NaN,
        positionErrorTiles: error.value ?? Number.NaN,
        turnsSeen,
        avatarsInView: inView.value ?? Number.NaN,
        missingShare: missing.value ?? Number.NaN,
      };
    });
  }
}
