import type { Host, RoomScheduler } from "./room-scheduler.ts";
import { FIRST_OPENING, newRun, type Opening, type Programme, type Run } from "./run.ts";

/** A world without Redis: this process holds every room, for as long as it lives. */
export class LocalScheduler implements RoomScheduler {
  readonly #failure = Promise.withResolvers<never>();
  readonly failed = this.#failure.promise;
  readonly #self: string;
  readonly #programme: Programme;
  readonly #host: Host;
  #run: Run | undefined;
  #opened: Promise<void> = Promise.resolve();

  constructor(self: string, programme: Programme, host: Host) {
    this.#self = self;
    this.#programme = programme;
    this.#host = host;
  }

  start(): Promise<void> {
    return this.#begin(FIRST_OPENING);
  }

  succeed(run: Run, opening: Opening): void {
    if (run === this.#run) this.#opened = this.#begin(opening).catch(this.#failure.reject);
  }

  view(): ReturnType<RoomScheduler["view"]> {
    const { busy, rooms } = this.#host.load;
    const fence = this.#run?.serial ?? 0;
    const views = [...rooms].map(([name, load]) => ({ name, fence, ...load }));
    return { redis: "none", servers: [{ id: this.#self, busy, leaving: false, rooms: views }] };
  }

  async leave(): Promise<void> {
    await this.#opened;
    this.#closeAll("stopping");
    this.#run = undefined;
  }

  async #begin(opening: Opening): Promise<void> {
    this.#closeAll("the run has ended");
    const run = newRun(this.#programme, opening, this.#run);
    const { id: world, serial } = run;
    this.#run = run;
    for (const room of run.rooms) await this.#host.open({ run, room, fence: serial });
    const rooms = Object.fromEntries(run.rooms.map((room) => [room, { server: this.#self, fence: serial }]));
    this.#host.follow(run, { world, serial, servers: [], rooms });
  }

  #closeAll(reason: string): void {
    for (const room of this.#run?.rooms ?? []) this.#host.close(room, reason);
  }
}
