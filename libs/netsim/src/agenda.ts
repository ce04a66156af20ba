type Action = () => void;

/** Virtual time: a binary heap of what is to happen. Things due at the same moment run in the order they were added. */
export class Agenda {
  nowMs = 0;
  private readonly times: number[] = [];
  private readonly orders: number[] = [];
  private readonly actions: Action[] = [];
  private added = 0;

  at(wantedMs: number, action: Action): void {
    const { times } = this;
    const atMs = Math.max(wantedMs, this.nowMs);
    let index = times.length;
    while (index > 0) {
      const parent = (index - 1) >> 1;
      if ((times[parent] as number) <= atMs) break;
      this.move(parent, index);
      index = parent;
    }
    this.put(index, atMs, this.added++, action);
  }

  runUntil(untilMs: number): void {
    while (this.times.length > 0 && (this.times[0] as number) <= untilMs) {
      this.nowMs = this.times[0] as number;
      this.takeFirst()();
    }
    this.nowMs = Math.max(this.nowMs, untilMs);
  }

  private takeFirst(): Action {
    const { times, orders, actions } = this;
    const first = actions[0] as Action;
    const atMs = times.pop() as number;
    const order = orders.pop() as number;
    const action = actions.pop() as Action;
    if (times.length === 0) return first;
    let index = 0;
    for (let child = 1; child < times.length; child = index * 2 + 1) {
      if (child + 1 < times.length && this.precedes(child + 1, times[child] as number, orders[child] as number))
        child++;
      if (!this.precedes(child, atMs, order)) break;
      this.move(child, index);
      index = child;
    }
    this.put(index, atMs, order, action);
    return first;
  }

  private precedes(index: number, atMs: number, order: number): boolean {
    const ownMs = this.times[index] as number;
    return ownMs < atMs || (ownMs === atMs && (this.orders[index] as number) < order);
  }

  private move(from: number, to: number): void {
    this.put(to, this.times[from] as number, this.orders[from] as number, this.actions[from] as Action);
  }

  private put(index: number, atMs: number, order: number, action: Action): void {
    this.times[index] = atMs;
    this.orders[index] = order;
    this.actions[index] = action;
  }
}
