/** A limit on a queue that several senders share. Each has its own, so one that fills it crowds out nobody else. */
export class Quota {
  private readonly used = new Map<number, number>();
  private readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  /** Counts one more entry of `sender`, unless it has reached the limit. */
  take(sender: number): boolean {
    const used = this.used.get(sender) ?? 0;
    if (used >= this.limit) return false;
    this.used.set(sender, used + 1);
    return true;
  }

  /** Call it with what is left, after entries have been taken out of the queue. */
  recount(queue: readonly { readonly from: number }[]): void {
    this.used.clear();
    for (const { from } of queue) this.take(from);
  }
}
