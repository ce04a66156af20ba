import { Mean, type PickupReport, Pickups } from "@nearfield/lab";

/** A batch takes new finds for this long and late answers for as long again, which outlasts any reservation. */
const BATCH_MS = 60_000;

class Batch {
  readonly pickups = new Pickups();
  readonly finds = new Set<string>();
  readonly openedMs: number;
  answers = 0;
  confirmations = 0;

  constructor(openedMs: number) {
    this.openedMs = openedMs;
  }
}

class Totals {
  duplicates = 0;
  revoked = 0;
  readonly response = new Mean();
  readonly instant = new Mean();

  add({ pickups, answers, confirmations }: Batch): void {
    const { duplicatePickups, revokedPickups, responseMeanMs, instantPickupShare } = pickups.metrics();
    this.duplicates += duplicatePickups;
    this.revoked += revokedPickups;
    this.response.sum += (responseMeanMs ?? 0) * answers;
    this.response.count += answers;
    this.instant.sum += (instantPickupShare ?? 0) * confirmations;
    this.instant.count += confirmations;
  }

  copy(): Totals {
    const copy = new Totals();
    copy.duplicates = this.duplicates;
    copy.revoked = this.revoked;
    Object.assign(copy.response, this.response);
    Object.assign(copy.instant, this.instant);
    return copy;
  }
}

/** The lab's `Pickups` remembers every find, and a real match can last a day. This keeps only the totals of old ones. */
export class PickupBatches {
  readonly #settled = new Totals();
  #older: Batch | undefined;
  #newer: Batch | undefined;

  /** `reached` says that the player is at the item now. An answer to a claim from before the first batch is left out. */
  report(report: PickupReport, reached: boolean): void {
    const { item, generation, avatar, outcome, atMs } = report;
    if (!this.#newer || atMs - this.#newer.openedMs > BATCH_MS) {
      if (this.#older) this.#settled.add(this.#older);
      this.#older = this.#newer;
      this.#newer = new Batch(atMs);
    }
    const find = `${item}/${generation}`;
    const batch = this.#older?.finds.has(find) ? this.#older : this.#newer;
    if (!reached && !batch.pickups.knows(item, generation, avatar)) return;
    batch.finds.add(find);
    batch.pickups.report(report);
    if (outcome === "confirmed") batch.confirmations++;
    if (outcome === "confirmed" || outcome === "lost") batch.answers++;
  }

  metrics() {
    const totals = this.#settled.copy();
    for (const batch of [this.#older, this.#newer]) if (batch) totals.add(batch);
    return {
      duplicatePickups: totals.duplicates,
      revokedPickups: totals.revoked,
      responseMeanMs: totals.response.value,
      instantPickupShare: totals.instant.value,
    };
  }
}
