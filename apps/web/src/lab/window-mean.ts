/** The mean of the values of the last `spanMs`. */
export class WindowMean {
  readonly #spanMs: number;
  #values: { readonly atMs: number; readonly value: number }[] = [];

  constructor(spanMs: number) {
    this.#spanMs = spanMs;
  }

  add(atMs: number, value: number): void {
    this.#values.push({ atMs, value });
  }

  /** `nowMs` may only rise, since older values are dropped. */
  at(nowMs: number): number | undefined {
    this.#values = this.#values.filter(({ atMs }) => atMs > nowMs - this.#spanMs);
    if (this.#values.length === 0) return undefined;
    return this.#values.reduce((sum, { value }) => sum + value, 0) / this.#values.length;
  }
}
