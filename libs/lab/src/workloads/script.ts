import type { Settings } from "@nearfield/rules";
import type { Run } from "../run.ts";

/** What happens in one world from its start to its end. A workload is one script, or several in a row. */
export interface Script {
  readonly mapName: string;
  readonly mapText: string;
  /** Those that the script cannot do without. They win over the scenario's. */
  readonly settings?: Partial<Settings>;
  readonly warmupMs: number;
  readonly measuredMs: number;
  /** Schedules the players and whatever befalls them. */
  direct(run: Run): void;
}

/** By then the proxies have reached the match room and have its clock. */
export const DOORS_OPEN_MS = 1500;
