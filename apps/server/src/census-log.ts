import type { ProxyCensus } from "@nearfield/control";

/** At one a second, the shares of the paths are those of the last ten seconds. */
const KEPT = 11;

/** The last few censuses that came over one connection to a proxy. */
export class CensusLog {
  /** The connection's start, until the first one comes. */
  heardMs = performance.now();
  readonly #recent: ProxyCensus[] = [];

  get newest(): ProxyCensus | undefined {
    return this.#recent.at(-1);
  }

  /** Records by each path over the censuses kept. A count that falls is taken as none. */
  get recentRecords(): { readonly fast: number; readonly slow: number } {
    const rise = (key: "fastRecords" | "slowRecords"): number =>
      Math.max(0, (this.newest?.[key] ?? 0) - (this.#recent[0]?.[key] ?? 0));
    return { fast: rise("fastRecords"), slow: rise("slowRecords") };
  }

  get recentCpuShare(): number | undefined {
    const [from, to] = [this.#recent[0]?.work, this.newest?.work];
    if (!from || !to || to.ageMs <= from.ageMs) return undefined;
    return Math.max(0, to.cpuMs - from.cpuMs) / (to.ageMs - from.ageMs);
  }

  hear(census: ProxyCensus | undefined): void {
    if (!census) return;
    this.heardMs = performance.now();
    if (this.#recent.push(census) > KEPT) this.#recent.shift();
  }
}
