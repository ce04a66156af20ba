/** `null` where there was nothing to measure, so that it is never mistaken for a measured zero. */
export function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

export class Mean {
  count = 0;
  sum = 0;
  private largest = Number.NEGATIVE_INFINITY;

  get value(): number | null {
    return ratio(this.sum, this.count);
  }

  get max(): number | null {
    return this.count > 0 ? this.largest : null;
  }

  add(sample: number): void {
    this.count++;
    this.sum += sample;
    if (sample > this.largest) this.largest = sample;
  }
}
