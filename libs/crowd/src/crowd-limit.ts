import { AdmissionLimit, type Logger } from "@nearfield/runtime";

const UNMEASURED_BOTS = 128;
/** Of its size when the CPU ran out. By the square law that frees over a quarter of the CPU, which people then get. */
const KEPT_SHARE = 0.85;
/** Long enough for every process to have measured the smaller crowd. */
const CUT_GAP_MS = 5000;
/** One more bot this often wins back what a passing load took, and finds out if the proxies refuse newcomers again. */
const GROWTH_GAP_MS = 3000;

export interface CrowdState {
  /** Bots, as `bots` is. */
  readonly asked: number;
  readonly bots: number;
  readonly people: number;
  /** Every proxy has just refused a bot for lack of CPU. */
  readonly refused: boolean;
}

/** Keeps a world's own bots from taking all the CPU: the world's, or that of the one process that runs them. */
export class CrowdLimit {
  /** For the bots' own process. Its holder samples it. */
  readonly own = new AdmissionLimit(UNMEASURED_BOTS);
  readonly #log: Logger;
  /** `players` includes people, so a bot leaves for each who comes. */
  #cut = { players: Number.POSITIVE_INFINITY, atMs: Number.NEGATIVE_INFINITY };

  constructor(log: Logger) {
    this.#log = log;
  }

  /** How many bots there should be now. */
  review({ asked, bots, people, refused }: CrowdState, nowMs: number): number {
    if ((refused || this.own.overloaded) && nowMs - this.#cut.atMs >= CUT_GAP_MS) {
      const kept = Math.floor(KEPT_SHARE * bots);
      this.#cut = { players: kept + people, atMs: nowMs };
      const where = refused ? "the world" : "the bots' process";
      this.#log.warn({ asked, bots: kept }, `${where} is out of CPU; running fewer bots than asked`);
    }
    const grown = Math.floor(Math.max(0, nowMs - this.#cut.atMs - CUT_GAP_MS) / GROWTH_GAP_MS);
    return Math.max(0, Math.min(asked, this.#cut.players + grown - people, bots + this.own.vacancies(bots)));
  }
}
