import { matchMaker } from "@colyseus/core";
import { type Directory, REPLICA_SILENCE_MS, roomsOf } from "@nearfield/control";
import { MatchCore } from "@nearfield/match-core";
import { type Address, indexOf, MATCH } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import { type Logger, nameOf, Pump } from "@nearfield/runtime";
import { ServerCore, type ServerEvent } from "@nearfield/server-core";
import type { Mesh } from "./cluster/mesh.ts";
import type { Holding, Host, Load, RoomLoad } from "./cluster/room-scheduler.ts";
import type { Run } from "./cluster/run.ts";
import { CoreRoom } from "./core-room.ts";
import { MatchRoom } from "./match-room.ts";

const MEASURE_MS = 1000;

export interface HeldMatch {
  readonly run: Run;
  readonly game: Game;
  readonly core: MatchCore;
  readonly room: MatchRoom;
}

export interface RoomHostOptions {
  readonly games: readonly Game[];
  readonly mesh: Mesh;
  readonly log: Logger;
  readonly onServerEvent: ((event: ServerEvent) => void) | undefined;
  /** This process has got the match room, or has lost it. */
  onMatch(match: HeldMatch | undefined): void;
  onDirectory(run: Run, directory: Directory): void;
}

interface Held {
  readonly address: Address;
  readonly fence: number;
  readonly core: MatchCore | ServerCore;
  readonly room: CoreRoom;
  readonly pump: Pump;
  busy: number;
  regions: RoomLoad["regions"];
}

/** Each second counts for half, so one slow second is not an overload. */
function smoothed(share: number, latest: number): number {
  return (share + Math.min(1, latest)) / 2;
}

/** The rooms that this process holds, and how busy they keep it. */
export class RoomHost implements Host {
  readonly #options: RoomHostOptions;
  readonly #held = new Map<string, Held>();
  readonly #timer = setInterval(() => this.#measure(), MEASURE_MS).unref();
  #measured = performance.eventLoopUtilization();
  #busy = 0;

  constructor(options: RoomHostOptions) {
    this.#options = options;
    matchMaker.defineRoomType("match", MatchRoom);
    matchMaker.defineRoomType("server", CoreRoom);
  }

  get rooms(): CoreRoom[] {
    return [...this.#held.values()].map(({ room }) => room);
  }

  get load(): Load {
    const rooms = new Map<string, RoomLoad>();
    for (const [name, { busy, regions, pump }] of this.#held)
      rooms.set(name, { busy, regions, proxies: pump.count("proxy"), work: pump.work.reading });
    return { busy: this.#busy, rooms };
  }

  roomNamed(name: string): CoreRoom | undefined {
    return this.#held.get(name)?.room;
  }

  async open({ run, room: name, fence, fencedLog }: Holding): Promise<void> {
    const { games, mesh, onServerEvent: onEvent } = this.#options;
    const game = games[run.map] as Game;
    const addresses = roomsOf(game.settings);
    const address = addresses.find((room) => nameOf(room) === name) as Address;
    const log = this.#options.log.child({ room: name });
    const saved = fencedLog?.saved;
    const reputation = run.reputation ? Buffer.from(run.reputation, "base64") : undefined;
    const core =
      address === MATCH
        ? new MatchCore(game, { saved, firstRound: run.firstRound, reputation, blames: run.blames })
        : new ServerCore(game, indexOf(address), { saved, onEvent });
    if (core.damage.size > 0)
      log.warn({ entries: Object.fromEntries(core.damage) }, "unreadable entries in the journal");
    const pump = new Pump(core, log);
    pump.onStore = (changes) => fencedLog?.append(changes, () => pump.act(() => core.stored()));
    // The match clock goes on from the core's first call, and `saved` has just been dated.
    pump.act(() => {});
    const silenceMs = game.settings.topology === "replicated" ? REPLICA_SILENCE_MS : undefined;
    // Colyseus picks a new room id each time, since the room's last holding here may still be closing.
    const { roomId } = await matchMaker.createRoom(address === MATCH ? "match" : "server", {
      setup: () => ({ pump, log, silenceMs }),
    });
    const room = matchMaker.getLocalRoomById(roomId) as CoreRoom;
    this.#held.set(name, { address, fence, core, room, pump, busy: 0, regions: [] });
    mesh.add(
      [address, fence],
      addresses.filter((peer) => peer !== address),
      pump,
    );
    log.info({ fence }, "room opened");
    if (core instanceof MatchCore) this.#options.onMatch({ run, game, core, room: room as MatchRoom });
  }

  close(name: string, reason: string): void {
    const held = this.#held.get(name);
    if (!held) return;
    this.#held.delete(name);
    held.pump.stop();
    this.#options.mesh.remove(held.address);
    void held.room.disconnect();
    this.#options.log.info({ room: name, fence: held.fence, reason }, "room closed");
    if (held.address === MATCH) this.#options.onMatch(undefined);
  }

  follow(run: Run, directory: Directory): void {
    this.#options.mesh.follow(directory);
    this.#options.onDirectory(run, directory);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #measure(): void {
    const { active, idle, utilization } = performance.eventLoopUtilization(this.#measured);
    this.#measured = performance.eventLoopUtilization();
    this.#busy = smoothed(this.#busy, utilization);
    for (const held of this.#held.values()) {
      held.busy = smoothed(held.busy, held.pump.busyMs / (active + idle));
      held.pump.busyMs = 0;
      if (held.core instanceof ServerCore) held.regions = held.core.census;
    }
  }
}
