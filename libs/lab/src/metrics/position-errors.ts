import { Mean, ratio } from "./mean.ts";

/** A viewer with fewer samples has met too few others for its own mean to say anything. */
const LEAST_SAMPLES = 20;

export interface ReceiverError {
  readonly avatar: number;
  readonly proxy: number;
  readonly samples: number;
  readonly positionErrorMeanTiles: number;
}

/** How far what viewers held and showed was from what finally stood, in all and for each viewer. */
export class PositionErrors {
  private readonly held = new Mean();
  private readonly shown = new Mean();
  private readonly byViewer = new Map<number, { readonly proxy: number; readonly error: Mean }>();
  private missing = 0;

  add(viewer: number, proxy: number, heldTiles: number, shownTiles: number): void {
    let receiver = this.byViewer.get(viewer);
    if (!receiver) {
      receiver = { proxy, error: new Mean() };
      this.byViewer.set(viewer, receiver);
    }
    receiver.error.add(heldTiles);
    this.held.add(heldTiles);
    this.shown.add(shownTiles);
  }

  /** Avatars that were in a view and that its viewer did not hold. */
  addMissing(count: number): void {
    this.missing += count;
  }

  receivers(): ReceiverError[] {
    return [...this.byViewer]
      .map(([avatar, { proxy, error }]) => ({
        avatar,
        proxy,
        samples: error.count,
        positionErrorMeanTiles: error.sum / error.count,
      }))
      .sort((a, b) => a.avatar - b.avatar);
  }

  metrics() {
    const errors = new Mean();
    let squares = 0;
    for (const { samples, positionErrorMeanTiles } of this.receivers()) {
      if (samples < LEAST_SAMPLES) continue;
      errors.add(positionErrorMeanTiles);
      squares += positionErrorMeanTiles ** 2;
    }
    return {
      positionErrorMeanTiles: this.held.value,
      shownErrorMeanTiles: this.shown.value,
      worstReceiverErrorTiles: errors.max,
      errorFairness: errors.max === 0 ? 1 : ratio(errors.sum ** 2, errors.count * squares),
      missingShare: ratio(this.missing, this.missing + this.held.count),
    };
  }
}
