import type { WorldLoad } from "@nearfield/control";
import type { ClusterView } from "@nearfield/control/cluster-view";
import { AdmissionLimit, type Logger, OverloadLog } from "@nearfield/runtime";

/** A player costs a server far less than it costs a proxy, unless it is relayed. */
const UNMEASURED_PLAYERS = 128;
/** More than a proxy can take in one sample. An idle world always says this, and so need not say it again. */
const AMPLE_VACANCIES = 128;

/** While Redis is away, the others' figures are only the last that were heard. */
export function busiestOther({ self, redis, servers }: ClusterView): number {
  const others = redis === "connected" ? servers.filter(({ id, rooms }) => id !== self && rooms.length > 0) : [];
  return Math.max(0, ...others.map(({ busy }) => busy));
}

/** How many newcomers the servers have the CPU for. The proxies apply it, where a refusal costs least. */
export class WorldAdmission {
  readonly limit = new AdmissionLimit(UNMEASURED_PLAYERS);
  /** Newcomers who asked for tickets or called a proxy while the world was out of CPU. */
  refusals = 0;
  readonly #log: OverloadLog;

  constructor(log: Logger) {
    this.#log = new OverloadLog(log);
  }

  countNewcomer(): void {
    if (!this.limit.overloaded) return;
    this.refusals++;
    this.#log.count("world_overloaded");
  }

  /** Call it every `ADMISSION_SAMPLE_MS`, with the share of the busiest server. Returns what to tell each proxy. */
  sample(busy: number, players: number, proxies: number, nowMs: number): WorldLoad {
    const { limit } = this;
    limit.sample(busy, players);
    this.#log.follow(limit, players, nowMs);
    const share = Math.ceil(limit.vacancies(players) / Math.max(1, proxies));
    return { vacancies: Math.min(AMPLE_VACANCIES, share), overloaded: limit.overloaded };
  }
}
