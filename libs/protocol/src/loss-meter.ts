/** A link counts as lossy from the first share on, until it is below the second. */
const LOSSY_SHARE = 0.02;
const CLEAN_SHARE = 0.006;
const WEIGHT = 1 / 80;
/** So many packets lost in a row, or two with so long a silence, are an outage. */
const OUTAGE_PACKETS = 8;
const OUTAGE_MS = 600;
const AFTERMATH_MS = 1000;

export function isOutage(lostInARow: number, silentMs: number): boolean {
  return lostInARow >= OUTAGE_PACKETS || (lostInARow > 1 && silentMs > OUTAGE_MS);
}

/** Whether a path loses packets by chance, which sending each thing thrice mends. It would worsen any other loss. */
export class LossMeter {
  lossy = false;
  private share = 0;
  private excusedUntilMs = Number.NEGATIVE_INFINITY;

  /** However much it took, it counts as one loss, so only a run of outages makes a link lossy. */
  noteOutage(nowMs: number): void {
    this.note(true, nowMs);
    this.excuse(nowMs);
  }

  /** What is lost just after `atMs` is explained. */
  excuse(atMs: number): void {
    this.excusedUntilMs = Math.max(this.excusedUntilMs, atMs + AFTERMATH_MS);
  }

  note(lost: boolean, nowMs: number): void {
    if (lost && nowMs < this.excusedUntilMs) return;
    this.share += ((lost ? 1 : 0) - this.share) * WEIGHT;
    this.lossy = this.share > (this.lossy ? CLEAN_SHARE : LOSSY_SHARE);
  }
}
