/** From a player's input until both it and its victim hold the damage, for the blows that stand. */
import { Mean } from "@nearfield/lab";
import { type Blow, blowKey } from "@nearfield/rules";

export interface HitFigures {
  readonly hitDelayMeanMs: number;
  readonly hitDelayMaxMs: number;
  readonly hits: number;
  /** Of the blows, those that neither player was shown or that were taken back, as when the other's came first. */
  readonly missedBlowShare: number;
}

interface Swing {
  readonly atMs: number;
  /** When each of its two players first held it. */
  readonly heldMs: Map<number, number>;
}

export class HitDelays {
  readonly #blows = new Map<string, Swing>();

  swung(blow: Blow, nowMs: number): void {
    this.#blows.set(blowKey(blow), { atMs: nowMs, heldMs: new Map() });
  }

  held(viewer: number, blow: Blow, nowMs: number): void {
    const heldMs = this.#blows.get(blowKey(blow))?.heldMs;
    if ((viewer === blow.attacker || viewer === blow.victim) && !heldMs?.has(viewer)) heldMs?.set(viewer, nowMs);
  }

  revoked(viewer: number, blow: Blow): void {
    this.#blows.get(blowKey(blow))?.heldMs.delete(viewer);
  }

  /** A hit that one of the two still awaits counts with the time that it has waited. */
  figures(nowMs: number): HitFigures {
    const delay = new Mean();
    for (const { atMs, heldMs } of this.#blows.values()) {
      if (heldMs.size > 0) delay.add((heldMs.size === 2 ? Math.max(...heldMs.values()) : nowMs) - atMs);
    }
    return {
      hitDelayMeanMs: delay.value ?? Number.NaN,
      hitDelayMaxMs: delay.max ?? Number.NaN,
      hits: delay.count,
      missedBlowShare: 1 - delay.count / this.#blows.size,
    };
  }
}
