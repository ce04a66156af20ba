/** CPU time and memory, as the kernel accounts for them. */
import { readdirSync, readFileSync } from "node:fs";

/** Linux reports in hundredths of a second, whatever its own tick. */
const MS_PER_COUNT = 10;
const PAGE_BYTES = 4096;

interface Account {
  readonly pid: number;
  readonly parent: number;
  readonly cpuMs: number;
  readonly residentBytes: number;
}

function accountOf(pid: string): Account[] {
  try {
    const text = readFileSync(`/proc/${pid}/stat`, "utf8");
    // proc(5) numbers the fields from 1. The second is a name in brackets, which may hold spaces.
    const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
    const field = (number: number): number => Number(fields[number - 3]);
    const cpuMs = (field(14) + field(15) + field(16) + field(17)) * MS_PER_COUNT;
    return [{ pid: Number(pid), parent: field(4), cpuMs, residentBytes: field(24) * PAGE_BYTES }];
  } catch {
    return [];
  }
}

/** The whole machine at one moment. Figures for a process include all its threads and descendants, living or ended. */
export class Usage {
  readonly atMs = performance.now();
  readonly idleMs: number;
  readonly #accounts = readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? accountOf(name) : []));

  constructor() {
    const [, , , idle = 0, waiting = 0] = readFileSync("/proc/stat", "utf8").split(/\s+/, 6).slice(1).map(Number);
    this.idleMs = (idle + waiting) * MS_PER_COUNT;
  }

  cpuMs(pids: readonly number[]): number {
    return this.#family(pids).reduce((sum, { cpuMs }) => sum + cpuMs, 0);
  }

  residentBytes(pids: readonly number[]): number {
    return this.#family(pids).reduce((sum, { residentBytes }) => sum + residentBytes, 0);
  }

  #family(pids: readonly number[]): Account[] {
    const children = this.#accounts.filter(({ parent }) => pids.includes(parent)).map(({ pid }) => pid);
    const own = this.#accounts.filter(({ pid }) => pids.includes(pid));
    return children.length === 0 ? own : [...own, ...this.#family(children)];
  }
}

/** The cores that these processes kept busy between two moments. */
export function coresUsed(pids: readonly number[], from: Usage, to: Usage): number {
  return (to.cpuMs(pids) - from.cpuMs(pids)) / (to.atMs - from.atMs);
}
