import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import waitFor from "p-wait-for";
import type { Environment, Rig } from "./rig.ts";

const WRITING_MS = 10_000;

/** CPU profiles of other processes over the measured time alone. With no folder it does nothing. */
export class Profiles {
  readonly #prefix: string | undefined;
  readonly #switchFolder: string;

  constructor(rig: Rig, folder: string | undefined, benchmark: string) {
    this.#prefix = folder && resolve(folder, benchmark);
    this.#switchFolder = join(rig.folder, "profiling");
    mkdirSync(this.#switchFolder);
    if (folder) mkdirSync(folder, { recursive: true });
  }

  /** For a process that is to be profiled, with its threads and children. */
  environment(role: string): Environment {
    if (!this.#prefix) return {};
    return {
      NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --import ${new URL("profiler.ts", import.meta.url)}`,
      BENCH_PROFILE_PREFIX: `${this.#prefix}-${role}`,
      BENCH_PROFILE_SWITCH: this.#switchFolder,
    };
  }

  start(): void {
    writeFileSync(join(this.#switchFolder, "start"), "");
  }

  /** Stalls the processes while they write. */
  async stop(): Promise<void> {
    writeFileSync(join(this.#switchFolder, "stop"), "");
    const written = (): boolean => !readdirSync(this.#switchFolder).some((name) => name.endsWith(".busy"));
    await waitFor(written, { interval: 100, timeout: { milliseconds: WRITING_MS, fallback() {} } });
  }
}
