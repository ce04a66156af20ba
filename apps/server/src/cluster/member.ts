import type { Holder } from "@nearfield/control";
import { MATCH } from "@nearfield/protocol";
import { type Logger, nameOf } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";
import { admit, disagreement } from "./admission.ts";
import { BEAT_MS, FailureDetector } from "./failure-detector.ts";
import { FencedLog } from "./fenced-log.ts";
import { Listings } from "./listings.ts";
import { nextMove, takersOf } from "./placement.ts";
import { type RedisAccess, redisFault } from "./redis.ts";
import type { FencingToken, Heartbeat, Registry, Snapshot } from "./registry.ts";
import type { Host, RoomScheduler } from "./room-scheduler.ts";
import { differences, newRun, type Opening, type Programme, type Run } from "./run.ts";

/** Only a hint to beat now. One that is lost costs `BEAT_MS`. */
const NUDGE_TOPIC = "nearfield:nudge";
const LIST_MS = 1000;
/** For how long an overload must last, and the placement must have stood, before a loaded room moves. */
const CALM_MS = 5000;
/** A server that was given up may well stall again. */
const WARY_MS = 30_000;

export interface MemberOptions {
  readonly self: string;
  readonly url: string;
  /** From 0 to 1. */
  readonly busyLimit: number;
  readonly programme: Programme;
  readonly redis: RedisAccess;
  readonly host: Host;
  readonly log: Logger;
}

/** One server's part in a cluster. Each heartbeat reads all assignments, and it then takes, drops or gives away rooms. */
export class Member implements RoomScheduler {
  readonly #failure = Promise.withResolvers<never>();
  readonly failed = this.#failure.promise;
  readonly #options: MemberOptions;
  readonly #registry: Registry;
  readonly #listings: Listings;
  readonly #detector = new FailureDetector();
  readonly #held = new Map<string, FencedLog>();
  readonly #ready = Promise.withResolvers<void>();
  #run!: Run;
  #snapshot: Snapshot = { run: undefined, servers: [], assignments: new Map() };
  #holders: Record<string, Holder> = {};
  #beats = 0;
  #loop: Promise<void> | undefined;
  #nudge = Promise.withResolvers<void>();
  #connected = true;
  #started = false;
  #leaving = false;
  #listedMs = Number.NEGATIVE_INFINITY;
  #givenUpMs = Number.NEGATIVE_INFINITY;
  #movedMs = performance.now();
  #withinLimitMs = performance.now();

  constructor(options: MemberOptions) {
    this.#options = options;
    this.#registry = options.redis.registry;
    this.#listings = new Listings(options.redis);
  }

  async start(): Promise<void> {
    const { redis, programme, log } = this.#options;
    await redis.presence.subscribe(NUDGE_TOPIC, () => this.#nudge.resolve());
    await this.#listings.listen();
    this.#run = await admit(this.#registry, programme, this.#heartbeat(), log).catch((error: Error) => {
      throw redisFault(error);
    });
    this.#loop = this.#beatOn();
    await Promise.race([this.#ready.promise, this.failed]);
  }

  succeed(run: Run, opening: Opening): void {
    const fencing = this.#held.get(nameOf(MATCH))?.fencing;
    if (fencing?.run === run) this.#begin(opening, fencing).catch(() => {});
  }

  view(): ReturnType<RoomScheduler["view"]> {
    return { redis: this.#connected ? "connected" : "away", servers: this.#listings.view(this.#snapshot) };
  }

  async leave(): Promise<void> {
    this.#leaving = true;
    this.#nudge.resolve();
    await this.#loop;
    await this.#dropAll("stopping");
    await this.#listings.sayFarewell(this.#options.self, this.#options.url);
    // If Redis is away, the others give this server up once it is back.
    await this.#registry.retire(this.#options.self).catch(() => {});
    await this.#nudgeAll();
  }

  #heartbeat(): Heartbeat {
    const { self: id, url, busyLimit: limit, host } = this.#options;
    const wary = performance.now() - this.#givenUpMs < WARY_MS;
    return { id, url, beat: ++this.#beats, busy: host.load.busy, limit, wary };
  }

  async #beatOn(): Promise<void> {
    const { log } = this.#options;
    while (!this.#leaving) {
      this.#nudge = Promise.withResolvers();
      const timer = setTimeout(this.#nudge.resolve, BEAT_MS);
      try {
        await this.#beat();
        if (!this.#connected) log.info("Redis is back");
        this.#connected = true;
      } catch (error) {
        if (this.#connected) log.warn({ reason: (error as Error).message }, "lost Redis");
        this.#connected = false;
        this.#detector.interrupt();
      }
      await this.#nudge.promise;
      clearTimeout(timer);
    }
  }

  async #beat(): Promise<void> {
    const heartbeat = this.#heartbeat();
    const audits = [...this.#held].map(([room, fencedLog]) => [room, fencedLog.audit()] as const);
    const snapshot = await this.#registry.beat(heartbeat, this.#run);
    if (snapshot.run !== this.#run) return this.#meet(snapshot.run);
    for (const [room, audit] of audits) audit(snapshot.assignments.get(room));
    this.#snapshot = snapshot;
    this.#publish();
    await this.#giveUpTheDead(snapshot);
    if (this.#detector.steady) {
      await this.#takeRooms(snapshot);
      await this.#giveRoom(snapshot, heartbeat);
    }
    const { self, url, host } = this.#options;
    if (!this.#started) this.#finishStarting(snapshot);
    if (performance.now() - this.#listedMs < LIST_MS) return;
    this.#listedMs = performance.now();
    void this.#listings.exchange(self, url, host.load, this.#run.rooms);
  }

  #finishStarting({ servers }: Snapshot): void {
    const { self, url } = this.#options;
    const matchHolder = this.#holders[nameOf(MATCH)]?.server ?? "";
    if (servers.some((other) => other.url === url && this.#detector.isAlive(other.id))) {
      this.#fail(new InputError(`Another server is already at ${url}. Give each its own --public-url.`));
    } else if (matchHolder === self || this.#detector.isAlive(matchHolder)) {
      this.#started = true;
      this.#ready.resolve();
    }
  }

  /** Redis has a run other than ours: a later one to follow, or an earlier one or none, since it has lost ours. */
  async #meet(found: Run | undefined): Promise<void> {
    const { programme, log } = this.#options;
    this.#nudge.resolve();
    if (!found || found.serial < this.#run.serial) {
      log.warn("Redis has lost the run; putting it back");
      this.#detector.interrupt();
      await this.#registry.restore(this.#run, found);
      return;
    }
    await this.#dropAll("the run has ended");
    const differing = differences(programme.terms, found.terms);
    if (differing.length > 0) this.#fail(disagreement(differing));
    else {
      this.#run = found;
      // The end of a run fences everybody out.
      this.#givenUpMs = Number.NEGATIVE_INFINITY;
      this.#holders = {};
    }
  }

  async #giveUpTheDead({ servers, assignments }: Snapshot): Promise<void> {
    const { self, log } = this.#options;
    // A holder with no heartbeat at all, and a room with no assignment, are watched as counters that never move.
    const beats = new Map([...assignments.values()].map(({ holder }) => [holder, 0]));
    for (const { id, beat } of servers) beats.set(id, beat);
    for (const nobody of ["", self]) beats.delete(nobody);
    const lost = this.#run.rooms.filter((room) => !assignments.has(room));
    this.#detector.observe(new Map([...beats, ...lost.map((room) => [room, 0] as const)]), performance.now());
    for (const [server, beat] of beats) {
      if (!this.#detector.isGone(server) || !(await this.#registry.retire(server, beat))) continue;
      log.warn({ server }, "server given up");
      await this.#nudgeAll();
    }
    if (!lost.some((room) => this.#detector.isGone(room))) return;
    log.error({ rooms: lost }, "rooms are lost for good; beginning a new match");
    await this.#begin(this.#run);
  }

  async #takeRooms({ servers, assignments }: Snapshot): Promise<void> {
    const { self } = this.#options;
    const takers = takersOf(servers, assignments);
    // An assignment in our name for a room that is not here is left from a claim or a release that went unanswered.
    const ours = [...assignments].filter(([room, { holder }]) => (takers.get(room) ?? holder) === self);
    const missing = ours.filter(([room]) => !this.#held.has(room));
    if (missing.length === 0) return;
    const taken = missing.map(([room, { fence }]) => this.#take({ run: this.#run, room, fence }));
    const failure = (await Promise.allSettled(taken)).find((result) => result.status === "rejected");
    this.#publish();
    if (failure) throw failure.reason;
    await this.#nudgeAll();
  }

  async #take(seen: FencingToken): Promise<void> {
    const { host, log } = this.#options;
    const claim = await this.#registry.claim(seen);
    if (!claim) return;
    const { run, room, fence } = claim;
    const fencedLog = new FencedLog(this.#registry, claim, () => {
      if (this.#held.get(room) !== fencedLog) return;
      void this.#drop(room, "fenced out");
      this.#givenUpMs = performance.now();
      this.#nudge.resolve();
    });
    try {
      await host.open({ run, room, fence, fencedLog });
      this.#held.set(room, fencedLog);
    } catch (error) {
      if (claim.saved.entries.size === 0) return this.#fail(error);
      log.error({ err: error, room }, "cannot read a room's saved state; beginning a new match");
      await this.#begin(run, claim);
    }
  }

  async #giveRoom({ servers, assignments }: Snapshot, self: Heartbeat): Promise<void> {
    const nowMs = performance.now();
    if (self.busy <= self.limit) this.#withinLimitMs = nowMs;
    const calm = nowMs - this.#movedMs > CALM_MS;
    const move = nextMove({
      ...{ self, assignments, calm },
      others: servers.filter(({ id }) => this.#detector.isAlive(id)),
      rooms: this.#options.host.load.rooms,
      overloaded: calm && nowMs - this.#withinLimitMs > CALM_MS,
    });
    const fencing = move && this.#held.get(move.room)?.fencing;
    if (!fencing) return;
    await this.#drop(move.room, self.busy > self.limit ? "this server is overloaded" : "evening out");
    await this.#registry.release(fencing, move.to);
    await this.#nudgeAll();
  }

  async #begin(opening: Opening, fencing?: FencingToken): Promise<void> {
    const next = newRun(this.#options.programme, opening, this.#run);
    if (await this.#registry.begin(next, this.#run, fencing)) await this.#nudgeAll();
  }

  async #drop(room: string, reason: string): Promise<void> {
    const fencedLog = this.#held.get(room);
    this.#held.delete(room);
    this.#options.host.close(room, reason);
    await fencedLog?.close();
  }

  async #dropAll(reason: string): Promise<void> {
    await Promise.all([...this.#held.keys()].map((room) => this.#drop(room, reason)));
  }

  /** Where Redis knows less than we do, the holder stays as it was. */
  #publish(): void {
    const { self, url, host } = this.#options;
    const { servers, assignments } = this.#snapshot;
    const holders: Record<string, Holder> = {};
    for (const room of this.#run.rooms) {
      const [known, assignment, held] = [this.#holders[room], assignments.get(room), this.#held.get(room)];
      const other = servers.find(({ id }) => id === assignment?.holder && id !== self);
      if (held) holders[room] = { server: self, url, fence: held.fencing.fence };
      else if (known && known.server !== self && known.fence >= (assignment?.fence ?? 0)) holders[room] = known;
      else if (assignment && other) holders[room] = { server: other.id, url: other.url, fence: assignment.fence };
      if (holders[room]?.fence !== known?.fence) this.#movedMs = performance.now();
    }
    this.#holders = holders;
    const { id: world, serial } = this.#run;
    host.follow(this.#run, { world, serial, servers: [...new Set(servers.map(({ url }) => url))], rooms: holders });
  }

  #fail(error: unknown): void {
    this.#leaving = true;
    this.#failure.reject(error);
  }

  #nudgeAll(): Promise<void> {
    return this.#options.redis.presence.publish(NUDGE_TOPIC, true);
  }
}
